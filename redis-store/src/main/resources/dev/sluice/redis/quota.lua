-- The twin of the core's Quota.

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
  return state.extra, over > 0 and min(over, select(2, slices().since(olderSlices(state), 0))) or 0
end

local function writeQuota(meter, state, first, ending, used, debt)
  state.older = debt > 0 and slices().push(NO_SLICES, 0, debt) or NO_SLICES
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
    used = used + cost
    debt = used > count and debt + min(used - count, cost) or debt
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

return {decide = decideQuota, refund = refundQuota}
