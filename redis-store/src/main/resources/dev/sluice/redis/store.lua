#!lua
-- Decides a batch of calls, with times in microseconds. The first line makes Redis refuse the whole
-- script on a replica or when out of memory.
--
-- ARGV[1] is the batch, as CallEncoder.java writes it. It names keys by their places in KEYS. Each
-- key is read once and written once, however many of the calls share it.
--
-- Redis spends this time for every node, so it counts. Lua makes each function anew on each run, so
-- a part is made only when a call needs it. It also hashes each new string, so long ones are few.
-- Names in capitals are constants, which Script.java puts in place.

local floor, min, max = math.floor, math.min, math.max
local spread, pack, unpack, call = unpack, struct.pack, struct.unpack, redis.call

local WRITES = true
local PLAIN_CHARGES = 8
local WINDOW, TOKEN, LEAKY, QUOTA = 0, 1, 2, 3
local ANSWER_ONLY, TAKE, OVERDRAW = 0, 1, 2
local NEVER, LONGEST = math.huge, 36525 * 86400e6
local MAX_USED, MAX_HITS = 2 ^ 42 - 1, 2 ^ 32 - 1
local HEAD, HEAD_BYTES = '>dddd', 32
local SLICE, SLICE_BYTES, FIRST = '>dI4', 12, 33
local NO_SLICES = '................................'
local ANSWER = '>ddddd'

local request = ARGV[1]
local now, readsAll, cursor = unpack('>dB', request)
local spareMillis = 0
if now < 0 then
  local time = call('TIME')
  now = time[1] * 1000000 + time[2]
else
  spareMillis = 3600000 -- A test's clock stands still while Redis expires keys by its own.
end
local replies = {pack('>d', now)}

-- States --------------------------------------------------------------------------------------

-- A user without the right to MGET gets an error here, which holds no values.
local values = readsAll == 1 and redis.pcall('MGET', spread(KEYS)) or {}
local states = {}

-- Unless all were read at once, this reads only the start of a long window: most decisions need
-- none of its older slices. A key that is missing starts from what its `former` name holds, if any.
local function read(state, key, former)
  local value, whole = values[key], true
  if value == nil then
    value = call('GETRANGE', KEYS[key], '0', '511')
    whole = #value < 512
    values[key] = whole and value or nil
  end
  state.key, state.newer, state.changed = key, false, false
  if former and (not value or value == '') then
    value = values[former] ~= false and call('GETRANGE', KEYS[former], '0', '-1')
  end
  if value and #value >= HEAD_BYTES then
    state.older, state.expiry, state.time, state.used, state.extra = whole and value, unpack(HEAD, value)
  else
    state.older, state.expiry, state.time, state.used, state.extra = NO_SLICES, 0, 0, 0, 0
  end
  return state
end

local function newState()
  return {key = 0, older = 0, newer = 0, expiry = 0, time = 0, used = 0, extra = 0, changed = 0}
end

local function load(key, former)
  local state = states[key]
  if not state then
    state = read(newState(), key, former)
    states[key] = state
  end
  return state
end

-- A window's slices but the one in its head. Until this is called, some may wait in `newer`.
local function olderSlices(state)
  if not state.older then
    state.older = call('GETRANGE', KEYS[state.key], '0', '-1')
    values[state.key] = state.older
  end
  if state.newer then
    state.older, state.newer = state.older .. state.newer, false
  end
  return state.older
end

local lastExpiry, millis

local function save(state)
  local name, expiry, older = KEYS[state.key], state.expiry, state.older
  if expiry ~= lastExpiry then
    local life = (expiry - now + 999) / 1000 + spareMillis
    lastExpiry, millis = expiry, life >= 1 and string.format('%d', life)
  end
  if not millis then
    return call('DEL', name)
  end
  local head = pack(HEAD, expiry, state.time, state.used, state.extra)
  if older and #older < 256 then
    older = state.newer and olderSlices(state) or older
    return call('SET', name, #older == HEAD_BYTES and head or head .. older:sub(FIRST), 'PX', millis)
  elseif older and older ~= values[state.key] then
    call('SET', name, olderSlices(state), 'PX', millis)
  else
    call('PEXPIRE', name, millis)
    if state.newer then
      call('SETRANGE', name, string.format('%d', #older), state.newer)
    end
  end
  call('SETRANGE', name, '0', head)
end

local function set(state, expiry, time, used, extra)
  state.expiry, state.time, state.used, state.extra, state.changed = expiry, time, used, extra, true
end

-- Parts: each algorithm's `decide` returns the units left after the charge, the wait, reset, next
-- and the turn. Its `refund` returns whether it gave anything back. ------------------------------

local function periods(meter, count)
  return min(count * meter.period, LONGEST)
end

local function lazily(make)
  local made
  return function()
    made = made or make()
    return made
  end
end

local slices = lazily(function()
  -- include slices.lua
end)
local buckets = lazily(function()
  -- include bucket.lua
end)
local windows = lazily(function()
  -- include window.lua
end)
local quotas = lazily(function()
  -- include quota.lua
end)

-- Policies: each is a list of meters, as EncodedPolicy.java writes it --------------------------

local function readMeter()
  local kind, count, period, size, at = unpack('>Bddd', request, cursor)
  local meter = {kind = kind, count = count, period = period, size = size,
    capacity = (kind == TOKEN or kind == LEAKY) and size or count, decide = false, refund = false}
  if kind == LEAKY then
    meter.undelayed, at = unpack('>d', request, at)
  elseif kind == QUOTA then
    meter.start, meter.thisEnd, meter.nextEnd, at = unpack('>ddd', request, at)
  end
  cursor = at
  return meter
end

local policies, policyCount = {false}
policyCount, cursor = unpack('>H', request, cursor)
for number = 1, policyCount do
  local lockout, dryRun, inherits, meters
  lockout, dryRun, inherits, meters, cursor = unpack('>dBBH', request, cursor)
  local policy = {false, lockout = lockout, dryRun = dryRun == 1, inherits = inherits == 1,
    unsettled = false}
  for i = 1, meters do
    local meter = readMeter()
    local algorithm = (meter.kind == WINDOW and windows or meter.kind == QUOTA and quotas or buckets)()
    policy[i], meter.decide, meter.refund = meter, algorithm.decide, algorithm.refund
  end
  policies[number], policy.unsettled = policy, readMeter()
end

-- Calls ---------------------------------------------------------------------------------------

local function nextKey()
  local key
  key, cursor = unpack('>H', request, cursor)
  return key
end

local anyCall = lazily(function()
  -- include charges.lua
end)

while cursor <= #request do
  local action = request:byte(cursor)
  cursor = cursor + 1
  if action == PLAIN_CHARGES then
    -- Like charges, each on one counter, which is all or nothing by itself and needs no check first.
    local number, cost, patience, count, first
    number, cost, patience, count, first, cursor = unpack('>HddHH', request, cursor)
    local meter, inherits, done = policies[number][1], policies[number].inherits, #replies
    local decide, spare = meter.decide, first > 0 and newState()
    for i = 1, count do
      local state
      if spare then
        -- No key comes twice in this batch, so they follow each other and need not be kept.
        state = read(spare, first, inherits and first + 1)
        first = first + (inherits and 2 or 1)
      else
        state = load(nextKey(), inherits and nextKey())
      end
      replies[done + i] = pack(ANSWER, decide(meter, state, cost, patience, TAKE))
      if spare and state.changed then
        save(state)
      end
    end
  else
    anyCall()(action)
  end
end

for key = 1, WRITES and #KEYS or 0 do
  local state = states[key]
  if state and state.changed then
    save(state)
  end
end
return table.concat(replies)
