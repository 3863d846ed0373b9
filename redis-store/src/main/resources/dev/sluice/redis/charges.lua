-- The twin of the core's Counters: one rule's counters and lockout for one key, and whole stages.

local CHARGE, LOOK, UNDO, RESET, SETTLE, BAN, ADD = 0, 2, 3, 4, 5, 6, 7
local UNGUARDED, ONLY_IF_COUNTED = 0, 2
local BANNED, RETRY_SOON, RECEIPT_LIFE = math.huge, -1, 600e6
local ZERO = '\0\0\0\0\0\0\0\0'

local function stateOf(charge, index)
  local policy = charge.policy
  return load(charge[index], policy.inherits and charge[index + #policy])
end

local function clear(charge)
  for i = 1, #charge.policy * (charge.policy.inherits and 2 or 1) do
    set(load(charge[i]), 0, 0, 0, 0)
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
  return window.count - windows().decide(window, load(charge.unsettledKey), more, 0, OVERDRAW)
end

-- Puts a cost to each meter, and writes the answers after `reply` if that is given. Returns the
-- most units that a refund would have to free, whether a wait is needed, and whether none helps.
local function decide(charge, cost, mode, reply)
  local lacking, waits, never = 0, false, false
  for i = 1, #charge.policy do
    local meter = charge.policy[i]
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

local function isNew(charge)
  local new = not charge.lockoutKey or now >= load(charge.lockoutKey).time
  for i = 1, #charge.policy do
    new = new and now >= stateOf(charge, i).expiry
  end
  return new
end

-- Answers a charge, and returns whether it lets its stage pass. If it is `alone`, the only counter
-- of its stage, that counter is taken on the way.
local function check(charge, mayLock, alone)
  local held = lockedFor(charge)
  local new = charge.guard ~= UNGUARDED and isNew(charge)
  local heldBack = new and charge.guard == ONLY_IF_COUNTED
  local mode = alone and held == 0 and not heldBack and TAKE or ANSWER_ONLY
  charge.reply = #replies
  local lacking, waits, never = decide(charge, charge.cost, mode, charge.reply)
  if held == 0 and waits and lacking > 0 and not never then
    if lacking <= unsettled(charge, 0) then
      held = RETRY_SOON
    elseif mayLock and charge.lockoutKey then
      held = charge.policy.lockout
      lock(charge, held, 0)
    end
  end
  if charge.unsettledKey then
    replies[#replies + 1] = held == 0 and ZERO or pack('>d', held)
  end
  if charge.guard ~= UNGUARDED then
    replies[#replies + 1] = new and '\1' or '\0'
  end
  charge.fits = not waits and held == 0
  return not heldBack and (charge.fits or charge.policy.dryRun)
end

local function settle(charge, cost)
  local policy, more, recent = charge.policy, cost - charge.cost, false
  local locked = lockedFor(charge) > 0
  local counted = not (charge.awaits and charge.cost > 0
    and windows().refund(policy.unsettled, load(charge.unsettledKey), charge, charge.cost))
  if more > 0 then
    decide(charge, more, OVERDRAW)
  elseif more < 0 then
    for i = 1, #policy do
      local meter = policy[i]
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

local function run(action, charges, count)
  local allowed = action == CHARGE
  local alone = allowed and count == 1 and #charges[1].policy == 1
  for i = 1, count do
    local charge = charges[i]
    if action == UNDO then
      settle(charge, 0)
    elseif action == SETTLE then
      settle(charge, charge.amount)
      replies[#replies + 1] = charge.lockoutKey and pack('>d', lockedFor(charge)) or ZERO
    elseif action == BAN then
      lock(charge, max(charge.amount, lockedFor(charge)), BANNED)
    elseif action == RESET then
      reset(charge)
    end
    if action <= UNDO then
      allowed = check(charge, action < LOOK, alone) and allowed
    end
  end
  for i = 1, count do
    local charge = charges[i]
    if allowed and charge.fits then
      if not alone then
        decide(charge, charge.cost, TAKE, charge.reply)
      end
      if charge.awaits then
        unsettled(charge, charge.cost)
      end
    end
  end
end

-- Adds units to a counter whatever its limit. The excess is a debt only where one is meant.
local function addUnits(meter, state, atLeast, added, overdrawn)
  local count, bucket = meter.count, meter.kind == TOKEN or meter.kind == LEAKY
  local used = meter.capacity - meter.decide(meter, state, 0, 0, ANSWER_ONLY)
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

-- The tables serve one call after another. A charge lists its counters' keys.
local charges = {}

-- Reads a call's items, as CallEncoder.java writes them, and runs it.
return function(action)
  local count, pays
  count, pays, cursor = unpack('>HB', request, cursor)
  for i = 1, count do
    local charge, number, awaits, hasPardon = charges[i] or {}
    number, awaits, hasPardon, charge.guard, charge.cost, charge.patience, charge.takenAt,
      charge.queueEnd, charge.amount, charge[1], cursor = unpack('>HBBBdddddH', request, cursor)
    local policy = policies[number]
    for j = 2, #policy * (policy.inherits and 2 or 1) do
      charge[j] = nextKey()
    end
    charges[i], charge.policy, charge.awaits = charge, policy, awaits == 1
    charge.unsettledKey = (awaits == 1 or policy.lockout > 0) and nextKey()
    charge.lockoutKey = policy.lockout > 0 and nextKey()
    charge.pardonKey = hasPardon == 1 and nextKey()
  end
  if pays == 1 then
    pay(action, charges[1], load(nextKey()))
  else
    run(action, charges, count)
  end
end
