/* Runs a Lua script: run_lua SCRIPT ARGUMENT... */
#include <stdio.h>

#include "lauxlib.h"
#include "lualib.h"

int main(int count, char **arguments) {
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    lua_newtable(lua);
    for (int i = 1; i < count; i++) {
        lua_pushstring(lua, arguments[i]);
        lua_rawseti(lua, -2, i - 1);
    }
    lua_setglobal(lua, "arg");
    if (luaL_dofile(lua, arguments[1]) == LUA_OK) return 0;
    fprintf(stderr, "%s\n", lua_tostring(lua, -1));
    return 2;
}
