-- The twin of the core's Window.

local lib = slices()
local push, newest, add, shift, subtract = lib.push, lib.newest, lib.add, lib.shift, lib.subtract

-- When the nth unit leaves. Those of a debt follow the slices' own, round after round.
local function leavesAt(meter, slices, inSlices, nth)
  local hits, at, time, inSlice = (nth - 1) % inSlices + 1, FIRST, 0, 0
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
    set(state, leavesAt(meter, slices, used - debt, used), unpack(SLICE, slices, FIRST), used, -debt)
  else
    local latest, hits = newest(slices)
    state.older = slices:sub(1, -SLICE_BYTES - 1)
    set(state, latest + meter.period, unpack(SLICE, slices, FIRST), used, hits)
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
    local slices, debt, at = olderSlices(state), max(0, -state.extra), FIRST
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
    slices = slices:sub(at - HEAD_BYTES)
    if state.extra < 0 then
      close(meter, state, slices, used, debt)
    else
      state.older = slices
      local oldest = #slices > HEAD_BYTES and unpack(SLICE, slices, FIRST) or latest
      set(state, state.expiry, oldest, used, state.extra)
    end
  end
  return state.used
end

local function untilFreed(meter, state, units)
  if units == 1 then
    return state.time + meter.period - now
  end
  local inSlices = state.used - math.abs(state.extra)
  if units > inSlices and state.extra > 0 then
    return state.expiry - now
  end
  return leavesAt(meter, olderSlices(state), inSlices, units) - now
end

local function addToWindow(meter, state, used, cost)
  local period, hits = meter.period, state.extra
  if used + cost > meter.count or (used > 0 and hits < 0) then
    local slices, debt = NO_SLICES, 0
    if used > 0 then
      slices, debt = open(meter, state)
    end
    local fits = min(max(0, meter.count - used + debt), debt + cost)
    slices = fits > 0 and add(slices, fits, meter.size) or slices
    close(meter, state, slices, used + cost, debt + cost - fits)
  elseif used == 0 then
    state.older, state.newer = NO_SLICES, false
    set(state, now + period, now, cost, cost)
  elseif now - (state.expiry - period) <= now % meter.size then
    set(state, now + period, hits == used and now or state.time, used + cost, hits + cost)
  else
    olderSlices(state)
    state.newer = push('', state.expiry - period, hits)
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
  local next = untilFreed(meter, state, used > count and used + 1 - count or 1)
  return count - used, wait, state.expiry - now, next, 0
end

-- Most refunds concern the newest slice alone, which is in the head. Returns whether this one does.
local function refundNewest(meter, state, takenAt, sliceEnd, units)
  local latest, older = state.expiry - meter.period, olderSlices(state)
  if latest < takenAt or latest > sliceEnd or (#older > HEAD_BYTES and newest(older) >= takenAt) then
    return false
  elseif state.extra > units then
    set(state, state.expiry, state.time, state.used - units, state.extra - units)
  else
    close(meter, state, older, state.used - units, 0)
  end
  return true
end

local function refundWindow(meter, state, charge, units)
  local used, takenAt = catchUp(meter, state), charge.takenAt
  if used == 0 or takenAt + meter.period <= now then
    return false
  end
  local sliceEnd = takenAt - takenAt % meter.size + meter.size - 1
  if units <= state.extra and state.extra <= MAX_HITS
    and refundNewest(meter, state, takenAt, sliceEnd, units) then
    return true
  end
  local slices, debt = open(meter, state)
  local paid = min(debt, units)
  local fewer, taken = subtract(slices, takenAt, sliceEnd, units - paid)
  close(meter, state, fewer, used - paid - taken, debt - paid)
  return paid + taken > 0
end

return {decide = decideWindow, refund = refundWindow}
