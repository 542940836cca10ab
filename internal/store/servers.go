package store

// Server is one of those that share a database. Reloads are numbered from 1, across all of them.
type Server struct {
	Name string
	// Done is the last reload that it has made, and Report what came of that.
	Done   int64
	Report string
}

// LastReload returns the last reload that any server has asked for.
func (tx *Tx) LastReload() int64 { return tx.Number(`SELECT COALESCE(MAX(asked), 0) FROM servers`) }

// KeepAlive says that this server runs, for the length of a lease. One that is new has made all reloads so far.
func (tx *Tx) KeepAlive(name string) {
	now := tx.store.Now()
	tx.Exec(`INSERT INTO servers (id, name, alive_until, asked, done, report) VALUES ($1, $2, $3, $4, $4, '')
		ON CONFLICT (id) DO UPDATE SET alive_until = excluded.alive_until`,
		tx.store.ID, name, Micros(now.Add(tx.store.Lease)), tx.LastReload())
}

// ForgetDeadServers follows KeepAlive at a start, so that the number of the last reload stays on record.
func (tx *Tx) ForgetDeadServers() {
	tx.Exec(`DELETE FROM servers WHERE alive_until < $1 AND asked <= (SELECT asked FROM servers WHERE id = $2)`,
		Micros(tx.store.Now()), tx.store.ID)
}

// Retire says that this server has stopped. Its row stays, since it may hold the number of the last reload.
func (tx *Tx) Retire() { tx.Exec(`UPDATE servers SET alive_until = 0 WHERE id = $1`, tx.store.ID) }

// AskForReload returns the number of a new reload. Two servers that ask at once may get the same, which serves both.
func (tx *Tx) AskForReload() int64 {
	reload := tx.LastReload() + 1
	tx.Exec(`UPDATE servers SET asked = $2 WHERE id = $1`, tx.store.ID, reload)
	return reload
}

// ReportReload stores what has come of a reload on this server.
func (tx *Tx) ReportReload(reload int64, report string) {
	tx.Exec(`UPDATE servers SET done = $2, report = $3 WHERE id = $1`, tx.store.ID, reload, report)
}

// OtherServers returns those that run, by name.
func (tx *Tx) OtherServers() (servers []Server) {
	var s Server
	tx.Each([]any{&s.Name, &s.Done, &s.Report}, func() { servers = append(servers, s) },
		`SELECT name, done, report FROM servers WHERE id <> $1 AND alive_until >= $2 ORDER BY name, id`,
		tx.store.ID, Micros(tx.store.Now()))
	return servers
}
