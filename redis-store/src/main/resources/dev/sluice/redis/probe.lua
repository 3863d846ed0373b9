#!lua
-- Answers Probe.java. The first line makes Redis refuse it on a replica or when out of memory.
local marker, question = KEYS[#KEYS], ARGV[1]

if question == 'INFO' then
  local info = redis.pcall('INFO')
  return type(info) == 'string' and info or ''
end

local id = redis.call('GETRANGE', marker, '0', '-1')
if question ~= '' then
  id = id ~= '' and id or question
  redis.call('SET', marker, id, 'PX', '600000')
end
return id
