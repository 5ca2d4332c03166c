# The part of ../record.sh that traces running programs. Each program gets a call to `trace_call`
# wherever it uses its table of names, and is otherwise unchanged.

tracing=$datasets/tracing

# Runs a command with no address randomization, which would reorder Lua's tables, and saves its trace.
record_trace() {
    local name=$1
    shift
    TRACE_LOG=$name.log setarch --addr-no-randomize "$@"
    python3 "$tracing/to_csv.py" "$name.log" | internlab record - --format csv -o "out/$name.csv.gz"
}

# Unpacks a Debian source package, using package lists of its own.
debian_source() {
    mkdir -p apt/lists/partial
    sed 's/^Types: deb$/Types: deb-src/' /etc/apt/sources.list.d/debian.sources >apt/debian.sources
    local options=(-qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$PWD/apt"
        -o "Dir::State::Lists=$PWD/apt/lists" -o "Dir::Cache=$PWD/apt")
    apt-get "${options[@]}" update
    apt-get "${options[@]}" source --download-only "$1=$2"
    dpkg-source --extract "$1"_*.dsc "$1" >/dev/null
}

lua=$(crate lua-src 551.1.1)/lua-5.4.9
debian_source tcc 0.9.27+git20200814.62c30a4a-1
apt-get download -qq lua-check=1.1.0-1 lua-argparse=0.7.1-2 lua-filesystem=1.8.0-3 \
    lua-penlight=1.13.1-3 musl-dev=1.2.3-1 binutils-x86-64-linux-gnu=2.40-2 libbinutils=2.40-2
for package in lua-*.deb musl-dev_*.deb *binutils*.deb; do
    dpkg-deb --extract "$package" debian
done
libraries=debian/usr/lib/x86_64-linux-gnu

# Lua interns every string of up to 40 bytes, and its garbage collector removes them.
cp -R "$lua" lua
sed -i -e '/^static TString \*internshrstr/a trace_call("intern", str, l);' \
    -e '/^void luaS_remove/a trace_call("free", getshrstr(ts), ts->shrlen);' lua/lstring.c
cc -DLUA_USE_LINUX '-Dluai_makeseed(L)=0' -include "$tracing/trace.h" -Ilua lua/*.c \
    "$tracing"/{trace,run_lua}.c -Wl,--export-dynamic -lm -ldl -o run_lua
modules=debian/usr/share/lua/5.1
# Luacheck is not told the working directory, which would differ in each recording.
echo 'require("lfs").currentdir = function() return "/" end require "luacheck.main"' >luacheck.lua
# It exits with 1 when it has warnings, as it does here.
record_trace lua-trace env -i TRACE_LOG=lua-trace.log \
    LUA_PATH="$modules/?.lua;$modules/?/init.lua" LUA_CPATH="$libraries/lua/5.4/?.so" \
    sh -c '"$@" >/dev/null; [ $? = 1 ]' - \
    ./run_lua luacheck.lua --no-config --no-cache "$modules"/pl/*.lua

# tcc interns in its lexer and in `tok_alloc`, and resolves in `get_tok_str`.
sed -i -e 's/^        token_found: ;/& trace_call("intern", ts->str, len);/' \
    -e '/^ST_FUNC TokenSym \*tok_alloc(/,/^}/s/^    h = TOK_HASH_INIT;/& trace_call("intern", str, len);/' \
    -e 's/return \(table_ident\[v - TOK_IDENT\]\)->str;/trace_call("resolve", \1->str, \1->len); &/' \
    tcc/tccpp.c
(cd tcc && ./configure >/dev/null && cc -w -include "$tracing/trace.h" tcc.c "$tracing/trace.c" -ldl -o tcc)
cat "$lua"/*.c >whole_lua.c
record_trace tcc-trace tcc/tcc -Btcc -w -nostdinc -Idebian/usr/include/x86_64-linux-musl -Ilua \
    -DLUA_CORE -DLUA_LIB -c whole_lua.c -o whole_lua.o

# ld interns the symbols of each object that it loads, and finds those that an archive offers.
cc -shared -fPIC "$tracing"/{trace,linker}.c -ldl -o linker.so
archives=(clang/usr/lib/llvm-14/lib/libclang{Parse,Sema,Edit,Analysis,AST,Lex,Basic}.a)
entry=$(nm --defined-only --format=just-symbols "${archives[0]}" | grep '^_ZN5clang8ParseASTERNS_12Pre')
record_trace ld-trace env LD_PRELOAD=./linker.so LD_LIBRARY_PATH="$libraries" \
    debian/usr/bin/x86_64-linux-gnu-ld.bfd --relocatable --undefined "$entry" \
    --start-group "${archives[@]}" --end-group -o parser.o

sed -n '/^\* Copyright (C) 1994/,/^\* SOFTWARE OR THE USE/s/^\* \?//p' "$lua/lua.h" >out/licences/lua.txt
cat debian/usr/share/doc/lua-{check,argparse,filesystem}/copyright >out/licences/luacheck.txt
cp debian/usr/share/doc/lua-penlight/copyright out/licences/penlight.txt
cp debian/usr/share/doc/musl-dev/copyright out/licences/musl.txt
