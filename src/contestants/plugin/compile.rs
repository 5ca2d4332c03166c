//! Turns one C or C++ source file into a shared library.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, bail};

/// The one header that a plug-in includes.
pub(crate) const HEADER: &str = include_str!("../../../plugins/internlab.h");

/// Starts a comment that holds more arguments for the compiler.
const FLAGS_MARK: &str = "internlab-flags:";
/// Stands for the source file's folder in such a comment, as in cgo.
const FOLDER_VARIABLE: &str = "${SRCDIR}";
const MAX_MESSAGE_LINES: usize = 40;

/// A release build for this processor, whose own functions are called directly, as in a program.
const FLAGS: &[&str] = &[
    "-O3",
    "-DNDEBUG",
    "-march=native",
    "-pthread",
    "-shared",
    "-fPIC",
    "-fvisibility=hidden",
    #[cfg(target_os = "linux")]
    "-fno-plt",
    #[cfg(target_os = "linux")]
    "-Wl,-Bsymbolic-functions",
    // A function that is declared and never defined is an error now, and not at its first call.
    #[cfg(target_os = "linux")]
    "-Wl,-z,defs",
];

/// What differs between compiling C and C++.
#[derive(Clone, Copy, Debug)]
pub(super) struct Language {
    compiler_variable: &'static str,
    default_compiler: &'static str,
    flags_variable: &'static str,
    flags: &'static [&'static str],
}

impl Language {
    const C: Self = Self {
        compiler_variable: "CC",
        default_compiler: "cc",
        flags_variable: "CFLAGS",
        flags: &["-Werror=implicit-function-declaration", "-Werror=incompatible-pointer-types"],
    };
    const CPP: Self = Self {
        compiler_variable: "CXX",
        default_compiler: "c++",
        flags_variable: "CXXFLAGS",
        flags: &["-std=gnu++20"],
    };

    /// The language of a source file, by its extension.
    pub fn of(file: &Path) -> Option<Self> {
        match file.extension()?.to_str()? {
            "c" => Some(Self::C),
            "cpp" | "cc" | "cxx" | "c++" | "C" | "CPP" => Some(Self::CPP),
            _ => None,
        }
    }

    /// Compiles `source`, an absolute path, to `library`. Gives the compiler's warnings.
    pub fn compile(self, source: &Path, library: &Path) -> Result<String> {
        let include = tempfile::tempdir()?;
        fs::write(include.path().join("internlab.h"), HEADER)?;
        let mut compiler = words_in(self.compiler_variable)?.into_iter();
        let program = compiler.next().unwrap_or_else(|| self.default_compiler.to_owned());
        let output = Command::new(&program)
            .args(compiler.chain(FLAGS.iter().chain(self.flags).map(|&flag| flag.to_owned())))
            .arg("-I")
            .args([include.path(), source, "-o".as_ref(), library])
            .args(flags_in_comments(source)?)
            .args(words_in(self.flags_variable)?)
            .args(words_in("LDFLAGS")?)
            .stdin(Stdio::null())
            .output()
            .with_context(|| {
                let variable = self.compiler_variable;
                format!("cannot start the compiler `{program}`; install it, or set {variable}")
            })?;
        let messages = String::from_utf8_lossy(&output.stderr);
        let mut lines = messages.lines();
        let mut shown: Vec<_> = lines.by_ref().take(MAX_MESSAGE_LINES).map(str::to_owned).collect();
        if let more @ 1.. = lines.count() {
            shown.push(format!("({more} more lines)"));
        }
        if !output.status.success() {
            bail!("`{program}` could not compile it ({}):\n{}", output.status, shown.join("\n"));
        }
        Ok(shown.join("\n"))
    }
}

/// The value of an environment variable, split as a shell would.
fn words_in(variable: &str) -> Result<Vec<String>> {
    shlex::split(&env::var(variable).unwrap_or_default())
        .with_context(|| format!("{variable} has an unclosed quotation mark"))
}

/// The arguments in `source`'s lines of the form `// internlab-flags: ...`.
fn flags_in_comments(source: &Path) -> Result<Vec<OsString>> {
    let text = fs::read(source)?;
    let folder = source.parent().expect("a file is in a folder").as_os_str();
    let mut flags = Vec::new();
    for (line, number) in String::from_utf8_lossy(&text).lines().zip(1..) {
        let comment = line.trim_start_matches('\u{feff}').trim_start().strip_prefix("//");
        let Some(words) = comment.and_then(|text| text.trim_start().strip_prefix(FLAGS_MARK))
        else {
            continue;
        };
        let words = shlex::split(words)
            .with_context(|| format!("line {number} has an unclosed quotation mark"))?;
        flags.extend(words.iter().map(|word| {
            word.split(FOLDER_VARIABLE).map(OsString::from).collect::<Vec<_>>().join(folder)
        }));
    }
    Ok(flags)
}
