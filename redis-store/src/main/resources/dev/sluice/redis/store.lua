#!lua
-- The twin of the core's Bucket, Window, Quota and Counters, with times in microseconds.
-- The first line makes Redis refuse the whole script on a replica or when out of memory.
--
-- ARGV[1] is a run of calls, as Call.java writes them, and KEYS holds their keys in the same order.
-- Each key is read once and written once, however many of the calls share it.

local floor, min, max = math.floor, math.min, math.max
local pack, unpack, call = struct.pack, struct.unpack, redis.call

local CHARGE, CHECK, LOOK, UNDO, REFUND, KEEP, RESET = 0, 1, 2, 3, 4, 5, 6
local WINDOW, TOKEN, LEAKY, QUOTA = 0, 1, 2, 3
local UNGUARDED, ONLY_IF_COUNTED = 0, 2
local NEVER = math.huge
local HEAD, HEAD_BYTES = '>dddd', 32
local SLICE, SLICE_BYTES = '>dI4', 12
local ANSWER = '>ddddd'

local request = ARGV[1]
local now, cursor = unpack('>d', request)
local spareMillis = 0
if now < 0 then
  local time = call('TIME')
  now = time[1] * 1000000 + time[2]
else
  spareMillis = 3600000 -- A test's clock stands still while Redis expires keys by its own.
end

-- States --------------------------------------------------------------------------------------

local states, changed = {}, {}

-- Reads only the start of a long window: most decisions need none of its older slices.
local function load(key)
  local state = states[key]
  if not state then
    local text = call('GETRANGE', key, '0', '511')
    local expiry, time, used, extra, older = 0, 0, 0, 0, ''
    if #text >= HEAD_BYTES then
      expiry, time, used, extra = unpack(HEAD, text)
      if #text > HEAD_BYTES then
        older = #text < 512 and text:sub(HEAD_BYTES + 1)
      end
    end
    state = {key = key, expiry = expiry, time = time, used = used, extra = extra, older = older}
    states[key] = state
  end
  return state
end

local function olderSlices(state)
  state.older = state.older or call('GETRANGE', state.key, HEAD_BYTES, '-1')
  return state.older
end

local function set(state, expiry, time, used, extra)
  state.expiry, state.time, state.used, state.extra = expiry, time, used, extra
  if not state.changed then
    state.changed = true
    changed[#changed + 1] = state
  end
end

local function save(state)
  local life = (state.expiry - now + 999) / 1000 + spareMillis
  if life < 1 then
    return call('DEL', state.key)
  end
  local head = pack(HEAD, state.expiry, state.time, state.used, state.extra)
  local millis = string.format('%d', life)
  if state.older then
    call('SET', state.key, head .. state.older, 'PX', millis)
  else
    call('SETRANGE', state.key, '0', head)
    call('PEXPIRE', state.key, millis)
  end
end

-- Buckets -------------------------------------------------------------------------------------

-- The quotient and remainder of (a * b + c) / d, for a below 2^30 and d below 2^45. A double cannot
-- hold every such product, so a large one is built up six bits of `a` at a time.
local function mulAddDiv(a, b, c, d)
  local quotient, rest = 0, a * b + c
  if rest >= 2 ^ 52 then
    local part = b % d
    rest = 0
    for shift = 24, 0, -6 do
      rest = rest * 64 + floor(a / 2 ^ shift) % 64 * part
      quotient, rest = quotient * 64 + floor(rest / d), rest % d
    end
    quotient, rest = quotient + a * floor(b / d), rest + c
  end
  local left = rest % d
  return quotient + (rest - left) / d, left
end

local function timeToDrain(meter, whole, part)
  return (mulAddDiv(whole, meter.period, part + meter.count - 1, meter.count))
end

local function untilDrained(meter, whole, part, lag, life)
  return life <= 0 and 0 or lag + min(timeToDrain(meter, whole, part), life - lag)
end

-- Each algorithm returns: whether it has room, the wait, remaining, reset, next and the turn.
local function decideBucket(meter, state, cost, patience, take)
  local burst, whole, part, lag, life = meter.size, 0, 0, 0, state.expiry - now
  if life > 0 then
    whole, part = state.used, state.extra
    if now > state.time then
      local drained, fraction = mulAddDiv(meter.count, now - state.time, 0, meter.period)
      whole, part = whole - drained, part - fraction
      if part < 0 then
        whole, part = whole - 1, part + meter.period
      end
      if whole < 0 then
        whole, part = 0, 0
      end
    else
      lag = state.time - now
    end
  end
  local remaining = max(0, burst - whole - (part > 0 and 1 or 0))
  local room, wait, turn, reset = cost <= remaining, 0, 0, 0
  if not room then
    wait = cost > burst and NEVER or untilDrained(meter, whole + cost - burst, part, lag, life)
  elseif meter.kind == LEAKY then
    turn = untilDrained(meter, whole, part, lag, life)
    wait = max(0, turn - patience)
  end
  if take and wait == 0 then
    whole, remaining = whole + cost, remaining - cost
    reset = lag + timeToDrain(meter, whole, part)
    life = reset
    set(state, now + reset, now + lag, whole, part)
  else
    reset = untilDrained(meter, whole, part, lag, life)
  end
  local next = remaining == burst and 0
    or untilDrained(meter, whole + remaining + 1 - burst, part, lag, life)
  return room, wait, remaining, reset, next, turn
end

local function refundBucket(meter, state, cost, _, queueEnd)
  -- Only an undo names its queue's end. If that is still the end, nobody waits behind this turn.
  if now >= state.expiry or (meter.kind == LEAKY and state.expiry ~= queueEnd) then
    return false
  end
  local whole = state.used - cost
  if whole < 0 then
    set(state, 0, 0, 0, 0)
  else
    local life = min(timeToDrain(meter, whole, state.extra), state.expiry - state.time)
    set(state, state.time + life, state.time, whole, state.extra)
  end
  return true
end

-- Sliding windows -----------------------------------------------------------------------------

local function dropPast(meter, state)
  if now >= state.expiry then
    return 0
  end
  if state.time + meter.period <= now then
    local older, used, oldest = olderSlices(state), state.used, state.expiry - meter.period
    local at = 1
    while at < #older do
      local time, hits = unpack(SLICE, older, at)
      if time + meter.period > now then
        oldest = time
        break
      end
      used, at = used - hits, at + SLICE_BYTES
    end
    state.older = older:sub(at)
    set(state, state.expiry, oldest, used, state.extra)
  end
  return state.used
end

local function untilFreed(meter, state, hits)
  if hits > state.used - state.extra then
    return state.expiry - now
  end
  local time = state.time
  if hits > 1 then
    local older, at, inSlice = olderSlices(state), 1, 0
    while hits > 0 do
      time, inSlice, at = unpack(SLICE, older, at)
      hits = hits - inSlice
    end
  end
  return time + meter.period - now
end

local function decideWindow(meter, state, cost, _, take)
  local count, period, used = meter.count, meter.period, dropPast(meter, state)
  local room, wait = used + cost <= count, 0
  if not room then
    wait = cost > count and NEVER or untilFreed(meter, state, used + cost - count)
  elseif take then
    local latest, hits = state.expiry - period, state.extra
    local at = max(now, latest)
    if used == 0 then
      state.older = ''
      set(state, now + period, now, cost, cost)
    elseif at - latest <= at % meter.size then
      set(state, at + period, hits == used and at or state.time, used + cost, hits + cost)
    else
      state.older = olderSlices(state) .. pack(SLICE, latest, hits)
      set(state, at + period, state.time, used + cost, cost)
    end
    used = used + cost
  end
  if used == 0 then
    return room, wait, count, 0, 0, 0
  end
  local next = untilFreed(meter, state, max(1, used + 1 - count))
  return room, wait, max(0, count - used), state.expiry - now, next, 0
end

local function refundWindow(meter, state, cost, takenAt)
  if dropPast(meter, state) == 0 or takenAt + meter.period <= now then
    return false
  end
  local slices = olderSlices(state) .. pack(SLICE, state.expiry - meter.period, state.extra)
  local at = #slices + 1
  while at > 1 and unpack(SLICE, slices, at - SLICE_BYTES) >= takenAt do
    at = at - SLICE_BYTES
  end
  if at > #slices then
    return false
  end
  local time, hits, after = unpack(SLICE, slices, at)
  if time - takenAt > time % meter.size then
    return false
  end
  local kept = hits > cost and pack(SLICE, time, hits - cost) or ''
  slices = slices:sub(1, at - 1) .. kept .. slices:sub(after)
  if slices == '' then
    set(state, 0, 0, 0, 0)
  else
    local latest, newest = unpack(SLICE, slices, #slices - SLICE_BYTES + 1)
    state.older = slices:sub(1, -SLICE_BYTES - 1)
    set(state, latest + meter.period, unpack(SLICE, slices), state.used - min(hits, cost), newest)
  end
  return true
end

-- Calendar quotas -----------------------------------------------------------------------------

-- The node sent the two periods from `start`. Outside them, periods have their usual length.
local function periodEnd(meter)
  if now < meter.start then
    return now + 1 + (meter.start - now - 1) % meter.period
  elseif now >= meter.nextEnd then
    return now + meter.period - (now - meter.nextEnd) % meter.period
  end
  return now < meter.thisEnd and meter.thisEnd or meter.nextEnd
end

local function decideQuota(meter, state, cost, _, take)
  local live = now < state.expiry
  local used, ending = live and state.used or 0, live and state.expiry or periodEnd(meter)
  local room, wait = used + cost <= meter.count, 0
  if not room then
    wait = cost > meter.count and NEVER or ending - now
  elseif take then
    used = used + cost
    set(state, ending, live and state.time or now, used, 0)
  end
  local reset = used == 0 and 0 or ending - now
  return room, wait, max(0, meter.count - used), reset, reset, 0
end

local function refundQuota(_, state, cost, takenAt)
  if now >= state.expiry or takenAt < state.time then
    return false
  end
  local used = max(0, state.used - cost)
  set(state, used == 0 and 0 or state.expiry, state.time, used, 0)
  return true
end

-- Charges: one rule's counters and lockout for one key ----------------------------------------

local policies = {}

-- Reads what EncodedPolicy.java wrote, as a list of meters.
local function readPolicy(text)
  local lockout, renewed, dryRun, at = unpack('>dBB', text)
  local policy = {lockout = lockout, renewed = renewed, dryRun = dryRun == 1}
  while at < #text do
    local kind, count, period, size
    kind, count, period, size, at = unpack('>Bddd', text, at)
    local meter = {kind = kind, count = count, period = period, size = size,
      decide = decideBucket, refund = refundBucket}
    if kind == WINDOW then
      meter.decide, meter.refund = decideWindow, refundWindow
    elseif kind == QUOTA then
      meter.decide, meter.refund = decideQuota, refundQuota
      meter.start, meter.thisEnd, meter.nextEnd, at = unpack('>ddd', text, at)
    end
    policy[#policy + 1] = meter
  end
  policies[text] = policy
  return policy
end

-- A charge's keys follow `base`: a counter for each meter, its lockout, then its owner's pardon.
local function stateOf(charge, index)
  return load(KEYS[charge.base + index])
end

local function lockoutOf(charge)
  return stateOf(charge, #charge.policy + 1)
end

local function pardonStamp(charge)
  return charge.owned and stateOf(charge, #charge.policy + 2).time or 0
end

local function clear(charge)
  for i = 1, #charge.policy + (charge.policy.lockout > 0 and 1 or 0) do
    set(stateOf(charge, i), 0, 0, 0, 0)
  end
end

-- The time left of a lockout. One that has ended or been pardoned is cleared on the way.
local function lockedFor(charge)
  local lockout = lockoutOf(charge)
  if now >= lockout.expiry then
    return 0
  elseif now >= lockout.time then
    set(lockout, 0, 0, 0, 0)
    if charge.policy.renewed > 0 then
      set(stateOf(charge, charge.policy.renewed), 0, 0, 0, 0)
    end
  elseif pardonStamp(charge) > lockout.extra then
    clear(charge)
  else
    return lockout.time - now
  end
  return 0
end

local function lock(charge)
  local ending = now + charge.policy.lockout
  local expiry = ending
  for i = 1, #charge.policy do
    expiry = max(expiry, stateOf(charge, i).expiry)
  end
  set(lockoutOf(charge), expiry, ending, 0, pardonStamp(charge))
end

local replies = {pack('>d', now)}

-- Answers after `charge.reply`, and returns whether every meter has room, and the longest wait.
local function decide(charge, take)
  local allRoom, longest = true, 0
  for i, meter in ipairs(charge.policy) do
    local room, wait, remaining, reset, next, turn =
      meter.decide(meter, stateOf(charge, i), charge.cost, charge.patience, take)
    replies[charge.reply + i] = pack(ANSWER, remaining, wait, reset, next, turn)
    allRoom, longest = allRoom and room, max(longest, wait)
  end
  return allRoom, longest
end

-- Answers a charge without taking it, and returns whether it fits.
local function check(charge, mayLock)
  local lockout = charge.policy.lockout
  local locked = lockout > 0 and lockedFor(charge) or 0
  charge.reply = #replies
  local room, wait = decide(charge, false)
  if lockout > 0 then
    if mayLock and locked == 0 and not room and wait < NEVER and not charge.settledLater then
      lock(charge)
      locked = lockout
    end
    replies[#replies + 1] = pack('>d', locked)
  end
  return wait == 0 and locked == 0
end

-- Tells a guard whether its key is new, and returns whether that holds the stage back.
local function heldBack(charge)
  if charge.guard == UNGUARDED then
    return false
  end
  local new = true
  for i = 1, #charge.policy + (charge.policy.lockout > 0 and 1 or 0) do
    new = new and now >= stateOf(charge, i).expiry
  end
  replies[#replies + 1] = new and '\1' or '\0'
  return new and charge.guard == ONLY_IF_COUNTED
end

local function refund(charge)
  local recent = false
  for i, meter in ipairs(charge.policy) do
    if meter.refund(meter, stateOf(charge, i), charge.cost, charge.takenAt, charge.queueEnd) then
      recent = recent or now - charge.takenAt < meter.period
    end
  end
  if recent and charge.policy.lockout > 0 and now < lockoutOf(charge).time then
    set(lockoutOf(charge), 0, 0, 0, 0)
  end
end

local function keep(charge)
  if lockedFor(charge) == 0 then
    for i, meter in ipairs(charge.policy) do
      if not meter.decide(meter, stateOf(charge, i), 1, NEVER, false) then
        return lock(charge)
      end
    end
  end
end

local function reset(charge)
  clear(charge)
  if charge.owned then
    local pardon = stateOf(charge, #charge.policy + 2)
    set(pardon, now + charge.policy.lockout, max(now, pardon.time) + 1, 0, 0)
  end
end

local function run(action, charges)
  local allowed = action == CHARGE
  for _, charge in ipairs(charges) do
    if action == UNDO or action == REFUND then
      refund(charge)
    elseif action == KEEP then
      keep(charge)
    elseif action == RESET then
      reset(charge)
    end
    if action <= UNDO then
      charge.fits = check(charge, action < LOOK)
      allowed = not heldBack(charge) and allowed and (charge.fits or charge.policy.dryRun)
    end
  end
  for _, charge in ipairs(charges) do
    if allowed and charge.fits then
      decide(charge, true)
    end
  end
end

-- The calls -----------------------------------------------------------------------------------

local base, charges = 0, nil
while cursor < #request do
  local action, last, settledLater, owned, guard, cost, patience, takenAt, queueEnd, terms
  action, last, settledLater, owned, guard, cost, patience, takenAt, queueEnd, terms, cursor =
    unpack('>BBBBBddddI4c0', request, cursor)
  local policy = policies[terms] or readPolicy(terms)
  if action == CHARGE and last == 1 and not charges and #policy == 1 and policy.lockout == 0
    and guard == UNGUARDED then
    -- One counter is all or nothing by itself, so it is checked and taken in one step.
    base = base + 1
    local meter = policy[1]
    local _, wait, remaining, reset, next, turn =
      meter.decide(meter, load(KEYS[base]), cost, patience, true)
    replies[#replies + 1] = pack(ANSWER, remaining, wait, reset, next, turn)
  else
    charges = charges or {}
    charges[#charges + 1] = {policy = policy, base = base, settledLater = settledLater == 1,
      owned = owned == 1, cost = cost, patience = patience, takenAt = takenAt, queueEnd = queueEnd,
      guard = guard}
    base = base + #policy + (policy.lockout > 0 and 1 or 0) + owned
    if last == 1 then
      run(action, charges)
      charges = nil
    end
  end
end

for i = 1, #changed do
  save(changed[i])
end
return table.concat(replies)
