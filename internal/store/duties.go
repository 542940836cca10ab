package store

// Duty is a task that one server at a time has.
type Duty struct {
	Name string
	// Progress means what its holders agree on.
	Progress int64
	Vacant   bool
}

// Duties returns all that were ever held, by name.
func (tx *Tx) Duties() (duties []Duty) {
	var d Duty
	tx.Each([]any{&d.Name, &d.Progress, &d.Vacant}, func() { duties = append(duties, d) },
		`SELECT name, progress, held_until < $1 FROM duties ORDER BY name`, Micros(tx.store.Now()))
	return duties
}

// TakeDuty leases a duty that is vacant, and returns its progress. One that is new starts at first.
func (tx *Tx) TakeDuty(name, holder string, first int64) (progress int64, taken bool) {
	now := tx.store.Now()
	taken = tx.One([]any{&progress}, `INSERT INTO duties (name, holder, held_until, progress) VALUES ($1, $2, $3, $4)
		ON CONFLICT (name) DO UPDATE SET holder = excluded.holder, held_until = excluded.held_until WHERE duties.held_until < $5 RETURNING progress`,
		name, holder, Micros(now.Add(tx.store.Lease)), first, Micros(now))
	return progress, taken
}

// KeepDuty stores the progress and extends or ends the lease, unless another has taken the duty.
func (tx *Tx) KeepDuty(name, holder string, progress int64, extend bool) (held bool) {
	var until int64
	if extend {
		until = tx.store.Now().Add(tx.store.Lease).UnixMicro()
	}
	return tx.Exec(`UPDATE duties SET held_until = $3, progress = $4 WHERE name = $1 AND holder = $2`, name, holder,
		until, progress)
}

// Agree returns the first number that any server has proposed under a name.
func (tx *Tx) Agree(name string, proposal int64) int64 {
	return tx.Number(`INSERT INTO duties (name, holder, held_until, progress) VALUES ($1, '', 0, $2)
		ON CONFLICT (name) DO UPDATE SET holder = '' RETURNING progress`, name, proposal)
}

// Swap stores a number under a name, and returns the one that was there, or else the same.
func (tx *Tx) Swap(name string, number int64) int64 {
	earlier := tx.Agree(name, number)
	tx.Exec(`UPDATE duties SET progress = $2 WHERE name = $1`, name, number)
	return earlier
}
