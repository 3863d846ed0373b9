-- Slices: a time and its hits, oldest first, in a string that starts with the room for a state's
-- head. So a stored value serves as it is, and a long one is not copied to cut the head off.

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
  if #slices > HEAD_BYTES then
    local time, earlier = newest(slices)
    if now - time <= now % width then
      return push(slices:sub(1, -SLICE_BYTES - 1), now, earlier + hits)
    end
  end
  return push(slices, now, hits)
end

local function shift(slices, micros)
  local moved = {NO_SLICES}
  for at = FIRST, #slices, SLICE_BYTES do
    local time, hits = unpack(SLICE, slices, at)
    moved[#moved + 1] = pack(SLICE, time + micros, hits)
  end
  return table.concat(moved)
end

-- Where the slices at or after a time begin, and their hits.
local function since(slices, from)
  local at, sum = #slices + 1, 0
  while at > FIRST do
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

return {push = push, newest = newest, add = add, shift = shift, since = since, subtract = subtract}
