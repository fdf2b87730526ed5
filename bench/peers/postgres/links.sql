-- Knock-on and the three link rules. The terms are those of bench/link-day.ts.
-- Pages are left half empty, and no index covers a column that changes, so that an update touches no index.

CREATE TABLE trips (
  id int PRIMARY KEY,
  name text,
  last_start int,
  last_actual int DEFAULT -1,
  actual_at int DEFAULT 0,
  actual_delay int DEFAULT 0,
  reported boolean DEFAULT false
) WITH (fillfactor = 50);

-- The next leg of a duty has the next id. `late` is of its arrival; `wait` and `conflict` are of the link into it.
CREATE TABLE legs (
  id int PRIMARY KEY,
  trip int,
  first int,
  last int,
  departure int,
  arrival int,
  turn_seconds int,
  through boolean,
  has_next boolean,
  origin text,
  destination text,
  late int DEFAULT 0,
  wait int DEFAULT 0,
  conflict text
) WITH (fillfactor = 50);
CREATE INDEX ON legs (trip);

CREATE TABLE reports (trip int, moment int, at int, delay int, PRIMARY KEY (trip, moment)) WITH (fillfactor = 50);
CREATE TABLE fixes (unit text COLLATE "C" PRIMARY KEY, at int, place text) WITH (fillfactor = 20);

-- For a moment that is still to come, the newest word on the delay holds, unless it must wait longer for a unit.
CREATE FUNCTION delay_at(t trips, coming int) RETURNS int LANGUAGE plpgsql STABLE AS $$
DECLARE
  expected int := t.actual_delay;
  report reports;
BEGIN
  IF t.reported THEN
    SELECT * INTO report FROM reports WHERE trip = t.id AND moment <= coming ORDER BY at DESC, moment DESC LIMIT 1;
    IF report.at > t.actual_at THEN expected := report.delay;
    ELSIF report.moment > t.last_actual THEN expected := greatest(expected, report.delay);
    END IF;
  END IF;
  IF t.last_actual < t.last_start THEN
    SELECT greatest(expected, max(wait)) INTO expected FROM legs
      WHERE trip = t.id AND first > t.last_actual AND first <= coming;
  END IF;
  RETURN greatest(0, expected);
END $$;

-- The trip has just been seen to pass the moments from `seen_from` to `seen_to`, if those are given.
CREATE FUNCTION forecast(t trips, seen_from int = NULL, seen_to int = NULL, seen_delay int = NULL)
RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
  leg legs;
  fresh int;
  done boolean;
BEGIN
  FOR leg IN SELECT * FROM legs WHERE trip = t.id LOOP
    fresh := CASE
      WHEN leg.last > t.last_actual THEN delay_at(t, leg.last)
      WHEN leg.last BETWEEN seen_from AND seen_to THEN seen_delay
      ELSE leg.late END;
    CONTINUE WHEN fresh = leg.late;
    UPDATE legs SET late = fresh WHERE id = leg.id;
    leg.late := fresh;
    done := leg.has_next AND pass_on(leg);
  END LOOP;
  RETURN true;
END $$;

-- The three link rules, for the link out of a leg.
CREATE FUNCTION pass_on(inbound legs) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
  outbound legs;
  needed int := 0;
  kind text;
  t trips;
BEGIN
  SELECT * INTO outbound FROM legs WHERE id = inbound.id + 1;
  IF outbound.departure < inbound.arrival THEN kind := 'double-booking';
  ELSIF outbound.origin <> inbound.destination THEN kind := 'location-break';
  ELSE
    needed := greatest(0, inbound.arrival + inbound.late + outbound.turn_seconds - outbound.departure);
    IF needed >= 60 AND NOT outbound.through THEN kind := 'late-turnaround'; END IF;
  END IF;
  IF needed = outbound.wait AND kind IS NOT DISTINCT FROM outbound.conflict THEN RETURN false; END IF;
  UPDATE legs SET wait = needed, conflict = kind WHERE id = outbound.id;
  SELECT * INTO t FROM trips WHERE id = outbound.trip;
  RETURN forecast(t);
END $$;

CREATE FUNCTION take_timing(is_actual boolean, said_at int, subject int, said_of int, said_delay int)
RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
  t trips;
  seen_from int;
BEGIN
  IF NOT is_actual THEN
    INSERT INTO reports VALUES (subject, said_of, said_at, said_delay)
      ON CONFLICT (trip, moment) DO UPDATE SET at = excluded.at, delay = excluded.delay;
    UPDATE trips SET reported = true WHERE id = subject RETURNING * INTO t;
    RETURN forecast(t);
  END IF;
  SELECT * INTO t FROM trips WHERE id = subject;
  seen_from := least(t.last_actual + 1, said_of);
  IF said_of >= t.last_actual THEN
    UPDATE trips SET last_actual = said_of, actual_at = said_at, actual_delay = said_delay
      WHERE id = subject RETURNING * INTO t;
  END IF;
  RETURN forecast(t, seen_from, said_of, said_delay);
END $$;

-- A batch has only the last fix of each unit, as Omloop stores only that.
CREATE FUNCTION take_batch(
  actuals boolean[], ats int[], subjects int[], moments int[], delays int[], units text[], fixed_ats int[], places text[]
) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  PERFORM take_timing(a, b, c, d, e) FROM unnest(actuals, ats, subjects, moments, delays) AS timing (a, b, c, d, e);
  INSERT INTO fixes SELECT * FROM unnest(units, fixed_ats, places)
    ON CONFLICT (unit) DO UPDATE SET at = excluded.at, place = excluded.place;
END $$;

-- A conflict ends when its train has left.
CREATE FUNCTION open_conflicts(clock int) RETURNS SETOF text LANGUAGE sql STABLE AS $$
  SELECT concat_ws(' ', leg.conflict, inbound.name, t.name, leg.wait)
  FROM legs leg JOIN trips t ON t.id = leg.trip
    JOIN legs before ON before.id = leg.id - 1 JOIN trips inbound ON inbound.id = before.trip
  WHERE leg.conflict IS NOT NULL AND t.last_actual < leg.first AND leg.departure + delay_at(t, leg.first) > clock
$$;
