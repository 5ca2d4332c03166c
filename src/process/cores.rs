//! Finds cores to pin threads to, without taking one that another run is measuring on.

use core_affinity::CoreId;

/// A core that no other internlab process will pin a thread to while this value lives.
pub(crate) struct Core {
    id: CoreId,
    _claim: Claim,
}

impl Core {
    /// Pins the calling thread to this core.
    pub fn pin(&self) {
        core_affinity::set_for_current(self.id);
    }
}

/// The first `count` cores that are free; none if there are fewer, since the scheduler then places
/// threads better than we could.
pub(crate) fn claim(count: usize) -> Vec<Core> {
    let allowed = core_affinity::get_core_ids().unwrap_or_default();
    claim_among(&allowed, count)
}

fn claim_among(cores: &[CoreId], count: usize) -> Vec<Core> {
    let claimed = cores.iter().filter_map(|&id| Some(Core { id, _claim: try_claim(id)? }));
    Some(claimed.take(count).collect::<Vec<_>>())
        .filter(|free| free.len() == count)
        .unwrap_or_default()
}

/// Only one process can bind a name in Linux's abstract namespace. The name is no file, and goes
/// when the process does.
#[cfg(target_os = "linux")]
type Claim = Option<std::os::unix::net::UnixDatagram>;

#[cfg(target_os = "linux")]
fn try_claim(core: CoreId) -> Option<Claim> {
    use std::os::linux::net::SocketAddrExt;
    use std::os::unix::net::{SocketAddr, UnixDatagram};
    let name = SocketAddr::from_abstract_name(format!("internlab-core-{}", core.id));
    match name.and_then(|name| UnixDatagram::bind_addr(&name)) {
        Err(error) if error.kind() == std::io::ErrorKind::AddrInUse => None,
        bound => Some(bound.ok()),
    }
}

#[cfg(not(target_os = "linux"))]
type Claim = ();

#[cfg(not(target_os = "linux"))]
fn try_claim(_: CoreId) -> Option<Claim> {
    Some(())
}

/// Whether threads can be pinned to cores on this machine.
pub(crate) fn can_pin() -> bool {
    let cores = core_affinity::get_core_ids().unwrap_or_default();
    let try_each =
        move || !cores.is_empty() && cores.into_iter().all(core_affinity::set_for_current);
    std::thread::spawn(try_each).join().unwrap_or(false)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn two_claims_never_share_a_core() {
        // Numbers that no real core has, so that runs beside this test do not matter.
        let first_id = rand::random_range(1 << 16..usize::MAX - 3);
        let cores = [0, 1, 2].map(|id| CoreId { id: first_id + id });
        let ids = |claimed: &[Core]| claimed.iter().map(|core| core.id).collect::<Vec<_>>();
        let first = claim_among(&cores, 2);
        assert_eq!(ids(&first), cores[..2]);
        assert_eq!(ids(&claim_among(&cores, 2)), []);
        // A process that another test is starting holds a copy of each claim until its `exec`.
        let once_free = |count| {
            let claim = |_| {
                std::thread::sleep(std::time::Duration::from_millis(1));
                ids(&claim_among(&cores, count))
            };
            (0..60_000).map(claim).find(|ids| !ids.is_empty()).unwrap()
        };
        assert_eq!(once_free(1), cores[2..]);
        drop(first);
        assert_eq!(once_free(3), cores);
    }
}
