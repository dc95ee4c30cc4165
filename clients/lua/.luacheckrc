-- Only what Lua 5.3, Lua 5.4 and LuaJIT all have.
std = "min"
max_line_length = 100
files["tests"] = { read_globals = { math = { fields = { "type", "mininteger" } } } }
