-- The twin of the core's Bucket.

local LOG_CUTS, LOG_SLICES = 16, 18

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
  local count = meter.count
  local product = whole * meter.period + part + count - 1
  if product < LONGEST then
    return (product - product % count) / count
  end
  return min(mulAddDiv(whole, meter.period, part + count - 1, count), LONGEST)
end

-- Whether a bucket counts. One from the future is moved to now, as if time had stood still.
local function isLive(state)
  if now < state.time and now < state.expiry then
    state.older = NO_SLICES
    set(state, state.expiry - state.time + now, now, state.used, state.extra)
  end
  return now < state.expiry
end

local function logged(meter, log, units)
  local width = #log > HEAD_BYTES + SLICE_BYTES
    and floor(timeToDrain(meter, meter.size, 0) / LOG_CUTS) + 1 or 1
  return slices().add(log, units, width):sub(-HEAD_BYTES - LOG_SLICES * SLICE_BYTES)
end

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
    if #state.older > HEAD_BYTES then
      state.older = whole + part == 0 and NO_SLICES or logged(meter, state.older, taken)
    end
    whole, left = whole + taken, left - taken
    set(state, now + reset, now, whole, part)
  elseif reset > 0 and now + reset > state.expiry then
    set(state, now + reset, state.time, state.used, state.extra)
  end
  local next = left == burst and 0
    or timeToDrain(meter, whole + (left > 0 and left or 0) + 1 - burst, part)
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
  if #log > HEAD_BYTES and unpack(SLICE, log, FIRST) < takenAt then
    local later = max(0, select(2, slices().since(log, takenAt)) - charge.cost)
    state.older = slices().subtract(log, takenAt, NEVER, units)
    if later <= whole then
      whole, part = later, 0
    end
  end
  local asked = state.used - units
  if whole < asked or (whole == asked and part <= state.extra) then
    whole, part = asked, state.extra
  elseif #log == HEAD_BYTES then
    state.older = slices().push(NO_SLICES, now, 0)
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

return {decide = decideBucket, refund = refundBucket}
