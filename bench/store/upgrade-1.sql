-- From format 1 to format 2. schema.sql says what each addition holds.
ALTER TABLE variants ADD COLUMN label TEXT;
ALTER TABLE variants ADD COLUMN form TEXT;
ALTER TABLE variants ADD COLUMN departures TEXT;
ALTER TABLE variants ADD COLUMN build TEXT;
ALTER TABLE variants ADD COLUMN untimed TEXT;
ALTER TABLE variants ADD COLUMN pairing INTEGER;
