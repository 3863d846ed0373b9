#!lua
-- The twin of the core's Bucket, Window, Quota and Counters, with times in microseconds.
-- The first line makes Redis refuse the whole script on a replica or when out of memory.
--
-- ARGV[1] is a run of calls, as Call.java writes them, and KEYS holds their keys in the same order.
-- Each key is read once and written once, however many of the calls share it.

local floor, min, max = math.floor, math.min, math.max
local pack, unpack, call = struct.pack, struct.unpack, redis.call

local WRITES = true
local CHARGE, CHECK, LOOK, UNDO, RESET, SETTLE, BAN, ADD = 0, 1, 2, 3, 4, 5, 6, 7
local WINDOW, TOKEN, LEAKY, QUOTA = 0, 1, 2, 3
local UNGUARDED, ONLY_IF_COUNTED = 0, 2
local UNGUARDED, ONLY_IF_COUNTED = 0, 2
local NEVER, BANNED = math.huge, math.huge
local ANSWER_ONLY, TAKE, OVERDRAW = 0, 1, 2
local MAX_USED, LONGEST = 2 ^ 42 - 1, 36525 * 86400e6
local MAX_HITS = 2 ^ 32 - 1
local LOG_CUTS, LOG_SLICES = 16, 18
local RETRY_SOON, RECEIPT_LIFE = -1, 600e6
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
-- A key that is missing starts from what its `former` name holds, if it has one.
local function load(key, former)
  local state = states[key]
  if not state then
    local text = call('GETRANGE', key, '0', '511')
    local inherited = former and text == ''
    if inherited then
      text = call('GETRANGE', former, '0', '-1')
    end
    local expiry, time, used, extra, older = 0, 0, 0, 0, ''
    if #text >= HEAD_BYTES then
      expiry, time, used, extra = unpack(HEAD, text)
      if #text > HEAD_BYTES then
        older = (inherited or #text < 512) and text:sub(HEAD_BYTES + 1)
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

-- Slices: a string of them, oldest first ------------------------------------------------------

-- Hits that overflow four bytes go into further slices with the same time.
local function push(slices, time, hits)
  while hits > MAX_HITS do
    slices, hits = slices .. pack(SLICE, time, MAX_HITS), hits - MAX_HITS
  end
  return slices .. pack(SLICE, time, hits)
end

local function newest(slices)
  return unpack(SLICE, slices, #slices - SLICE_BYTES + 1)
end

-- Like push, but joins the newest slice if that covers now.
local function add(slices, hits, width)
  if slices ~= '' then
    local time, earlier = newest(slices)
    if now - time <= now % width then
      return push(slices:sub(1, -SLICE_BYTES - 1), now, earlier + hits)
    end
  end
  return push(slices, now, hits)
end

local function shift(slices, micros)
  local moved = {}
  for at = 1, #slices, SLICE_BYTES do
    local time, hits = unpack(SLICE, slices, at)
    moved[#moved + 1] = pack(SLICE, time + micros, hits)
  end
  return table.concat(moved)
end

-- Where the slices at or after a time begin, and their hits.
local function since(slices, from)
  local at, sum = #slices + 1, 0
  while at > 1 do
    local time, hits = unpack(SLICE, slices, at - SLICE_BYTES)
    if time < from then
      break
    end
    at, sum = at - SLICE_BYTES, sum + hits
  end
  return at, sum
end

-- Takes up to so many hits from the slices of a span. Returns the slices, and the hits taken.
local function subtract(slices, from, through, most)
  local first, taken, kept = since(slices, from), 0, ''
  local at = first
  while at < #slices and taken < most do
    local time, hits, after = unpack(SLICE, slices, at)
    if time > through then
      break
    end
    local part = min(hits, most - taken)
    taken, at, kept = taken + part, after, part < hits and pack(SLICE, time, hits - part) or ''
  end
  return slices:sub(1, first - 1) .. kept .. slices:sub(at), taken
end

-- Buckets -------------------------------------------------------------------------------------

-- The quotient and remainder of (a * b + c) / d, for a below 2^48 and d below 2^45. A double cannot
-- hold every such product, so a large one is built up six bits of `a` at a time.
local function mulAddDiv(a, b, c, d)
  local quotient, rest = 0, a * b + c
  if rest >= 2 ^ 52 then
    local part = b % d
    rest = 0
    for shift = 42, 0, -6 do
      rest = rest * 64 + floor(a / 2 ^ shift) % 64 * part
      quotient, rest = quotient * 64 + floor(rest / d), rest % d
    end
    quotient, rest = quotient + a * floor(b / d), rest + c
  end
  local left = rest % d
  return quotient + (rest - left) / d, left
end

local function timeToDrain(meter, whole, part)
  return min(mulAddDiv(whole, meter.period, part + meter.count - 1, meter.count), LONGEST)
end

-- Whether a bucket counts. One from the future is moved to now, as if time had stood still.
local function isLive(state)
  if now < state.time and now < state.expiry then
    state.older = ''
    set(state, state.expiry - state.time + now, now, state.used, state.extra)
  end
  return now < state.expiry
end

local function logged(meter, log, units)
  local width = #log > SLICE_BYTES and floor(timeToDrain(meter, meter.size, 0) / LOG_CUTS) + 1 or 1
  return add(log, units, width):sub(-LOG_SLICES * SLICE_BYTES)
end

-- Each algorithm returns: the units left after the charge, the wait, reset, next and the turn.
local function decideBucket(meter, state, cost, patience, mode)
  local burst, whole, part = meter.size, 0, 0
  if isLive(state) then
    local drained, fraction = mulAddDiv(meter.count, now - state.time, 0, meter.period)
    whole, part = state.used - drained, state.extra - fraction
    if part < 0 then
      whole, part = whole - 1, part + meter.period
    end
    if whole < 0 then
      whole, part = 0, 0
    end
  end
  local left, wait, turn = burst - whole - (part > 0 and 1 or 0), 0, 0
  if mode == OVERDRAW then
    cost = min(cost, MAX_USED - whole)
  elseif cost > left then
    wait = timeToDrain(meter, whole + cost - burst, part)
  elseif meter.kind == LEAKY and cost > 0 and whole + 1 >= meter.undelayed then
    turn = timeToDrain(meter, whole + 1 - meter.undelayed, part)
    wait = max(0, turn - patience)
  end
  local taken = mode ~= ANSWER_ONLY and wait == 0 and cost or 0
  local reset = timeToDrain(meter, whole + taken, part)
  if taken > 0 then
    if state.older ~= '' then
      state.older = whole + part == 0 and '' or logged(meter, state.older, taken)
    end
    whole, left = whole + taken, left - taken
    set(state, now + reset, now, whole, part)
  elseif reset > 0 and now + reset > state.expiry then
    set(state, now + reset, state.time, state.used, state.extra)
  end
  local next = left == burst and 0 or timeToDrain(meter, whole + max(0, left) + 1 - burst, part)
  return left, wait, reset, next, turn
end

local function refundBucket(meter, state, charge, units)
  -- Only an undo names its queue's end. If that is still the end, nobody waits behind this turn.
  if not isLive(state) or (meter.kind == LEAKY and state.expiry ~= charge.queueEnd) then
    return false
  end
  local takenAt, whole, part, log = charge.takenAt, state.used, state.extra, state.older
  local drained, fraction = mulAddDiv(meter.count, max(0, state.time - takenAt), 0, meter.period)
  if drained < charge.cost then
    part = part + fraction
    whole, part = whole + drained - charge.cost + floor(part / meter.period), part % meter.period
  end
  if log ~= '' and unpack(SLICE, log) < takenAt then
    local later = max(0, select(2, since(log, takenAt)) - charge.cost)
    state.older = subtract(log, takenAt, NEVER, units)
    if later <= whole then
      whole, part = later, 0
    end
  end
  local asked = state.used - units
  if whole < asked or (whole == asked and part <= state.extra) then
    whole, part = asked, state.extra
  elseif log == '' then
    state.older = push('', now, 0)
  end
  local given = whole ~= state.used or part ~= state.extra
  if whole < 0 then
    set(state, 0, 0, 0, 0)
  else
    local life = min(timeToDrain(meter, whole, part), state.expiry - state.time)
    set(state, state.time + life, state.time, whole, part)
  end
  return given
end

-- Sliding windows -----------------------------------------------------------------------------

local function periods(meter, count)
  return min(count * meter.period, LONGEST)
end

-- When the nth unit leaves. Those of a debt follow the slices' own, round after round.
local function leavesAt(meter, slices, inSlices, nth)
  local hits, at, time, inSlice = (nth - 1) % inSlices + 1, 1, 0, 0
  while hits > 0 do
    time, inSlice, at = unpack(SLICE, slices, at)
    hits = hits - inSlice
  end
  return time + periods(meter, floor((nth - 1) / inSlices) + 1)
end

-- All of a live window's slices, and its debt.
local function open(meter, state)
  if state.extra < 0 then
    return olderSlices(state), -state.extra
  end
  return push(olderSlices(state), state.expiry - meter.period, state.extra), 0
end

local function close(meter, state, slices, used, debt)
  if used == 0 then
    set(state, 0, 0, 0, 0)
  elseif debt > 0 then
    state.older = slices
    set(state, leavesAt(meter, slices, used - debt, used), unpack(SLICE, slices), used, -debt)
  else
    local latest, hits = newest(slices)
    state.older = slices:sub(1, -SLICE_BYTES - 1)
    set(state, latest + meter.period, unpack(SLICE, slices), used, hits)
  end
end

-- Drops the slices that have left, lets any debt take their place, and returns the units in use.
local function catchUp(meter, state)
  if now >= state.expiry then
    return 0
  end
  local period = meter.period
  local latest = state.extra < 0 and newest(olderSlices(state)) or state.expiry - period
  if latest > now then
    local slices, debt = open(meter, state)
    close(meter, state, shift(slices, now - latest), state.used, debt)
  elseif state.time + period <= now then
    local slices, debt, at = olderSlices(state), max(0, -state.extra), 1
    local used = state.used
    local rounds = min(floor(debt / (used - debt)), floor((now - latest) / period))
    if rounds > 0 then
      local paid = rounds * (used - debt)
      slices, debt, used = shift(slices, rounds * period), debt - paid, used - paid
    end
    while at < #slices do
      local time, hits = unpack(SLICE, slices, at)
      if time + period > now then
        break
      elseif debt > 0 then
        slices, debt = push(slices, time + period, min(hits, debt)), max(0, debt - hits)
      end
      used, at = used - hits, at + SLICE_BYTES
    end
    slices = slices:sub(at)
    if state.extra < 0 then
      close(meter, state, slices, used, debt)
    else
      state.older = slices
      set(state, state.expiry, slices ~= '' and unpack(SLICE, slices) or latest, used, state.extra)
    end
  end
  return state.used
end

local function untilFreed(meter, state, units)
  local inSlices = state.used - math.abs(state.extra)
  if units == 1 then
    return state.time + meter.period - now
  elseif units > inSlices and state.extra > 0 then
    return state.expiry - now
  end
  return leavesAt(meter, olderSlices(state), inSlices, units) - now
end

local function addToWindow(meter, state, used, cost)
  local period, hits = meter.period, state.extra
  if used + cost > meter.count or (used > 0 and hits < 0) then
    local slices, debt = '', 0
    if used > 0 then
      slices, debt = open(meter, state)
    end
    local fits = min(max(0, meter.count - used + debt), debt + cost)
    slices = fits > 0 and add(slices, fits, meter.size) or slices
    close(meter, state, slices, used + cost, debt + cost - fits)
  elseif used == 0 then
    state.older = ''
    set(state, now + period, now, cost, cost)
  elseif now - (state.expiry - period) <= now % meter.size then
    set(state, now + period, hits == used and now or state.time, used + cost, hits + cost)
  else
    state.older = push(olderSlices(state), state.expiry - period, hits)
    set(state, now + period, state.time, used + cost, cost)
  end
end

local function decideWindow(meter, state, cost, _, mode)
  local count, used, wait = meter.count, catchUp(meter, state), 0
  cost = mode == OVERDRAW and min(cost, MAX_USED - used) or cost
  if used + cost > count and mode ~= OVERDRAW then
    local rounds = max(0, floor((cost - 1) / count))
    local lacking = used + cost - (rounds + 1) * count
    wait = (lacking > 0 and untilFreed(meter, state, lacking) or 0) + periods(meter, rounds)
  elseif mode ~= ANSWER_ONLY and cost > 0 then
    addToWindow(meter, state, used, cost)
    used = used + cost
  end
  if used == 0 then
    return count, wait, 0, 0, 0
  end
  local next = untilFreed(meter, state, max(1, used + 1 - count))
  return count - used, wait, state.expiry - now, next, 0
end

local function refundWindow(meter, state, charge, units)
  local used, takenAt = catchUp(meter, state), charge.takenAt
  if used == 0 or takenAt + meter.period <= now then
    return false
  end
  local slices, debt = open(meter, state)
  local paid, sliceEnd = min(debt, units), takenAt - takenAt % meter.size + meter.size - 1
  local fewer, taken = subtract(slices, takenAt, sliceEnd, units - paid)
  close(meter, state, fewer, used - paid - taken, debt - paid)
  return paid + taken > 0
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

-- When the periods from `ending` on will have given so many units. Beyond the first, only the
-- node's calendar can tell: this is then the middle of the period at whose start they will.
local function renewal(meter, ending, units)
  if units <= meter.count then
    return ending
  end
  return ending + periods(meter, floor((units - 1) / meter.count)) + floor(meter.period / 2)
end

-- The time until that, negated where the node must find the period's start.
local function untilRenewal(meter, ending, units)
  return (renewal(meter, ending, units) - now) * (units <= meter.count and 1 or -1)
end

-- The end of a quota's period, and its debt. Only with a debt does the state outlast the period.
local function readQuota(meter, state)
  local over = state.used - meter.count
  if state.extra == 0 then
    return state.expiry, 0
  end
  return state.extra, over > 0 and min(over, select(2, since(olderSlices(state), 0))) or 0
end

local function writeQuota(meter, state, first, ending, used, debt)
  state.older = debt > 0 and push('', 0, debt) or ''
  set(state, renewal(meter, ending, debt + meter.count), first, used, debt > 0 and ending or 0)
end

local function decideQuota(meter, state, cost, _, mode)
  local count, first, used, wait = meter.count, state.time, state.used, 0
  local ending, debt = readQuota(meter, state)
  if now >= ending then
    local skipped = max(0, floor((periodEnd(meter) - ending) / meter.period - 0.5))
    debt = periodEnd(meter) <= state.expiry and debt or 0
    first, ending, used = now, periodEnd(meter), max(0, debt - skipped * count)
    debt = max(0, used - count)
  elseif first > now then
    first, ending = now, periodEnd(meter)
    writeQuota(meter, state, first, ending, used, debt)
  end
  cost = mode == OVERDRAW and min(cost, MAX_USED - used) or cost
  if used + cost > count and mode ~= OVERDRAW then
    wait = untilRenewal(meter, ending, debt + cost - max(0, count - used))
  elseif mode ~= ANSWER_ONLY and cost > 0 then
    used, debt = used + cost, debt + min(max(0, used + cost - count), cost)
    writeQuota(meter, state, first, ending, used, debt)
  end
  if used == 0 then
    return count, wait, 0, 0, 0
  end
  local reset = untilRenewal(meter, ending, debt + count)
  return count - used, wait, reset, untilRenewal(meter, ending, debt + 1), 0
end

local function refundQuota(meter, state, charge, units)
  local ending, debt = readQuota(meter, state)
  if now >= ending or charge.takenAt < state.time then
    return false
  elseif units >= state.used then
    set(state, 0, 0, 0, 0)
  else
    writeQuota(meter, state, state.time, ending, state.used - units, max(0, debt - units))
  end
  return true
end

-- Charges: one rule's counters and lockout for one key ----------------------------------------

local policies = {}

-- Reads what EncodedPolicy.java wrote, as a list of meters.
local function readPolicy(text)
  local lockout, dryRun, inherits, at = unpack('>dBB', text)
  local policy = {lockout = lockout, dryRun = dryRun == 1, inherits = inherits == 1}
  while at < #text do
    local kind, count, period, size
    kind, count, period, size, at = unpack('>Bddd', text, at)
    local meter = {kind = kind, count = count, period = period, size = size,
      capacity = (kind == TOKEN or kind == LEAKY) and size or count,
      decide = decideBucket, refund = refundBucket}
    if kind == WINDOW then
      meter.decide, meter.refund = decideWindow, refundWindow
    elseif kind == LEAKY then
      meter.undelayed, at = unpack('>d', text, at)
    elseif kind == QUOTA then
      meter.decide, meter.refund = decideQuota, refundQuota
      meter.start, meter.thisEnd, meter.nextEnd, at = unpack('>ddd', text, at)
    end
    policy[#policy + 1] = meter
  end
  policy.unsettled = table.remove(policy)
  policies[text] = policy
  return policy
end

local function stateOf(charge, index)
  local at = charge.base + index
  return load(KEYS[at], charge.policy.inherits and KEYS[at + #charge.policy])
end

local function clear(charge)
  for i = 1, #charge.policy * (charge.policy.inherits and 2 or 1) do
    set(load(KEYS[charge.base + i]), 0, 0, 0, 0)
  end
  if charge.lockoutKey then
    set(load(charge.lockoutKey), 0, 0, 0, 0)
  end
end

-- Writes a lockout from now on. It outlasts the pardon whose stamp it holds.
local function lock(charge, length, newStamp)
  local lockout, ending = load(charge.lockoutKey), now + length
  local stamp = max(newStamp, now < lockout.expiry and lockout.extra or 0)
  local outlasts = charge.pardonKey and stamp ~= BANNED and load(charge.pardonKey).expiry or 0
  set(lockout, max(ending, outlasts), ending, math.ceil(length / 1000), stamp)
end

-- The time left of a lockout. A key whose owner has a new pardon is cleared on the way.
local function lockedFor(charge)
  if not charge.lockoutKey then
    return 0
  end
  local lockout = load(charge.lockoutKey)
  local pardon, live = charge.pardonKey and load(charge.pardonKey), now < lockout.expiry
  if pardon and now < pardon.expiry and pardon.time > (live and lockout.extra or 0) then
    clear(charge)
    lock(charge, 0, pardon.time)
    return 0
  end
  local left = live and max(0, lockout.time - now) or 0
  local length = lockout.used > 0 and lockout.used * 1000 or charge.policy.lockout
  if left > length then
    lock(charge, length, 0)
  end
  return min(left, length)
end

-- The units of the key's charges that await their outcome, after taking so many more.
local function unsettled(charge, more)
  local window = charge.policy.unsettled
  if not charge.unsettledKey then
    return 0
  end
  return window.count - decideWindow(window, load(charge.unsettledKey), more, 0, OVERDRAW)
end

local replies = {pack('>d', now)}

-- Puts a cost to each meter, and writes the answers after `reply` if that is given. Returns the
-- most units that a refund would have to free, whether a wait is needed, and whether none helps.
local function decide(charge, cost, mode, reply)
  local lacking, waits, never = 0, false, false
  for i, meter in ipairs(charge.policy) do
    local left, wait, reset, next, turn =
      meter.decide(meter, stateOf(charge, i), cost, charge.patience, mode)
    if reply then
      replies[reply + i] = pack(ANSWER, left, wait, reset, next, turn)
    end
    if cost > left then
      lacking = max(lacking, meter.kind == LEAKY and NEVER or cost - left)
    end
    waits, never = waits or wait ~= 0, never or cost > meter.capacity
  end
  return lacking, waits, never
end

-- Answers a charge without taking it, and returns whether it fits.
local function check(charge, mayLock)
  local held = lockedFor(charge)
  charge.reply = #replies
  local lacking, waits, never = decide(charge, charge.cost, ANSWER_ONLY, charge.reply)
  if held == 0 and lacking > 0 and not never then
    if lacking <= unsettled(charge, 0) then
      held = RETRY_SOON
    elseif mayLock and charge.lockoutKey then
      held = charge.policy.lockout
      lock(charge, held, 0)
    end
  end
  if charge.unsettledKey then
    replies[#replies + 1] = pack('>d', held)
  end
  return not waits and held == 0
end

-- Tells a guard whether its key is new, and returns whether that holds the stage back.
local function heldBack(charge)
  if charge.guard == UNGUARDED then
    return false
  end
  local new = not charge.lockoutKey or now >= load(charge.lockoutKey).time
  for i = 1, #charge.policy do
    new = new and now >= stateOf(charge, i).expiry
  end
  replies[#replies + 1] = new and '\1' or '\0'
  return new and charge.guard == ONLY_IF_COUNTED
end

local function settle(charge, cost)
  local policy, more, recent = charge.policy, cost - charge.cost, false
  local locked = lockedFor(charge) > 0
  local counted = not (charge.awaits and charge.cost > 0
    and refundWindow(policy.unsettled, load(charge.unsettledKey), charge, charge.cost))
  if more > 0 then
    decide(charge, more, OVERDRAW)
  elseif more < 0 then
    for i, meter in ipairs(policy) do
      if meter.refund(meter, stateOf(charge, i), charge, -more) then
        recent = recent or now - charge.takenAt < meter.period
      end
    end
  end
  if cost == 0 then
    if locked and counted and recent and load(charge.lockoutKey).extra ~= BANNED then
      lock(charge, 0, 0)
    end
  elseif charge.lockoutKey and not locked then
    if decide(charge, 1, ANSWER_ONLY) > unsettled(charge, 0) then
      lock(charge, policy.lockout, 0)
    end
  end
end

-- Answers as a look would, and then clears. An owner leaves a pardon for the keys that it owns.
local function reset(charge)
  local key = charge.pardonKey
  local pardons = key and charge.amount > 0
  charge.pardonKey = not pardons and key
  check(charge, false)
  clear(charge)
  if pardons then
    local pardon = load(key)
    set(pardon, max(now + charge.amount, pardon.expiry), max(now, pardon.time) + 1, 0, 0)
  end
end

local function run(action, charges)
  local allowed = action == CHARGE
  for _, charge in ipairs(charges) do
    if action == UNDO then
      settle(charge, 0)
    elseif action == SETTLE then
      settle(charge, charge.amount)
      replies[#replies + 1] = pack('>d', lockedFor(charge))
    elseif action == BAN then
      lock(charge, max(charge.amount, lockedFor(charge)), BANNED)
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
      decide(charge, charge.cost, TAKE, charge.reply)
      if charge.awaits then
        unsettled(charge, charge.cost)
      end
    end
  end
end

-- Adds units to a counter whatever its limit. The excess is a debt only where one is meant.
local function addUnits(meter, state, atLeast, added, overdrawn)
  local count, bucket = meter.count, meter.kind == TOKEN or meter.kind == LEAKY
  local used = (bucket and meter.size or count) - meter.decide(meter, state, 0, 0, ANSWER_ONLY)
  local units = max(0, atLeast - used) + added
  local inDebt = used > 0 and (state.extra < 0 or (meter.kind == QUOTA and state.extra > 0))
  meter.count = (bucket or overdrawn or inDebt) and count or max(count, used + units)
  meter.decide(meter, state, units, 0, OVERDRAW)
  meter.count = count
end

-- Applies what a node owes, unless its receipt is there already, and answers with the receipt's time.
local function pay(action, charge, receipt)
  local due = now >= receipt.expiry
  if action == ADD then
    local locked = lockedFor(charge)
    for i, meter in ipairs(charge.policy) do
      local atLeast, added, overdrawn
      atLeast, added, overdrawn, cursor = unpack('>ddB', request, cursor)
      if due then
        addUnits(meter, stateOf(charge, i), atLeast, added, overdrawn == 1)
      end
    end
    if due and charge.amount > locked then
      lock(charge, charge.amount, 0)
    end
  elseif due then
    settle(charge, charge.amount)
  end
  if due then
    set(receipt, now + RECEIPT_LIFE, now, 0, 0)
  end
  replies[#replies + 1] = pack('>d', receipt.time)
end

-- The calls -----------------------------------------------------------------------------------

local base, charges = 0, nil

local function nextKey(present)
  base = base + (present and 1 or 0)
  return present and KEYS[base]
end

while cursor < #request do
  local action, last, awaits, hasPardon, pays, guard, cost, patience, takenAt, queueEnd, amount, text
  action, last, awaits, hasPardon, pays, guard, cost, patience, takenAt, queueEnd, amount, text, cursor =
    unpack('>BBBBBBdddddI4c0', request, cursor)
  local policy, first = policies[text] or readPolicy(text), base
  local tracked = awaits == 1 or policy.lockout > 0
  base = base + #policy * (policy.inherits and 2 or 1)
  if action == CHARGE and last == 1 and not charges and #policy == 1 and not tracked
    and guard == UNGUARDED then
    -- One counter is all or nothing by itself, so it is checked and taken in one step.
    local meter, state = policy[1], load(KEYS[first + 1], policy.inherits and KEYS[first + 2])
    replies[#replies + 1] = pack(ANSWER, meter.decide(meter, state, cost, patience, TAKE))
  else
    local charge = {policy = policy, base = first, awaits = awaits == 1, cost = cost,
      patience = patience, takenAt = takenAt, queueEnd = queueEnd, amount = amount, guard = guard}
    charge.unsettledKey = nextKey(tracked)
    charge.lockoutKey = nextKey(policy.lockout > 0)
    charge.pardonKey = nextKey(hasPardon == 1)
    if pays == 1 then
      pay(action, charge, load(nextKey(true)))
    else
      charges = charges or {}
      charges[#charges + 1] = charge
      if last == 1 then
        run(action, charges)
        charges = nil
      end
    end
  end
end

for i = 1, WRITES and #changed or 0 do
  save(changed[i])
end
return table.concat(replies)
