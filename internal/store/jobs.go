package store

import (
	"cmp"
	"slices"
)

// Job is an evaluation that a conversation asks for, where servers share a database.
// A single server needs no rows for that: it starts every job itself.
type Job struct {
	// Agora and Agent are ids.
	Agora, Agent, ID string
	// Model is the one that the job will ask.
	Model string
	// Version grows with each claim, and is 0 before the first.
	Version int64
}

// Shared reports whether other servers may write to the database too.
func (tx *Tx) Shared() bool { return tx.store.Shared() }

// Jobs are an agora's evaluations, for servers that share a database.
type Jobs struct{ table }

// Set makes an agent's jobs the wanted ones. Those that stay keep their lease.
func (t Jobs) Set(agent string, wanted []Job) {
	if !t.Shared() {
		return
	}
	stored := t.jobs(`SELECT `+jobColumns+` FROM jobs WHERE agora = $1 AND agent = $2`, t.agora, agent)
	isWanted, isStored := idsOf(wanted), idsOf(stored)
	for _, j := range stored {
		if !isWanted[j.ID] {
			t.Exec(`DELETE FROM jobs WHERE agora = $1 AND agent = $2 AND id = $3`, t.agora, agent, j.ID)
		}
	}
	for _, j := range wanted {
		if !isStored[j.ID] {
			t.Exec(`INSERT INTO jobs (agora, agent, id, model, queued_at, holder, held_until, version) VALUES ($1, $2, $3, `+
				`$4, $5, '', 0, 0)`,
				t.agora, agent, j.ID, j.Model, Micros(t.store.Now()))
		}
	}
}

func idsOf(jobs []Job) map[string]bool {
	ids := make(map[string]bool, len(jobs))
	for _, j := range jobs {
		ids[j.ID] = true
	}
	return ids
}

const jobColumns = `agora, agent, id, model, version`

func (tx *Tx) jobs(query string, args ...any) (jobs []Job) {
	var j Job
	tx.Each([]any{&j.Agora, &j.Agent, &j.ID, &j.Model, &j.Version}, func() { jobs = append(jobs, j) }, query, args...)
	return jobs
}

// Queue is the jobs of an agora that ask one model.
type Queue struct{ Agora, Model string }

// TakeOnlyIn keeps this server from the agora's jobs while its books are in another currency.
// It could not store their results, and would hold them back from the servers that can.
func (t Jobs) TakeOnlyIn(currency string) { t.store.currencies.Store(t.agora, currency) }

// Queues returns those with a job that nobody holds and this server may take, the longest waiting first.
func (tx *Tx) Queues() (queues []Queue) {
	var q Queue
	var currency string
	tx.Each([]any{&q.Agora, &q.Model, &currency}, func() {
		if own, limited := tx.store.currencies.Load(q.Agora); !limited || own == currency {
			queues = append(queues, q)
		}
	}, `SELECT agora, model, COALESCE((SELECT currency FROM agoras WHERE agoras.id = jobs.agora), '') FROM jobs
		WHERE held_until < $1 GROUP BY agora, model ORDER BY MIN(queued_at), agora, model`, Micros(tx.store.Now()))
	return queues
}

// ClaimJobs leases the oldest jobs of a queue that nobody holds.
func (tx *Tx) ClaimJobs(q Queue, most int) []Job {
	now := tx.store.Now()
	// Materialized, since a locking subquery that PostgreSQL runs again passes its limit.
	jobs := tx.jobs(
		`WITH free AS MATERIALIZED (SELECT agora, agent, id FROM jobs WHERE agora = $1 AND model = $2 AND held_until < $3
			ORDER BY queued_at, agent, id LIMIT $4`+tx.store.engine.skipLocked()+`)
		UPDATE jobs SET holder = $5, held_until = $6, version = version + 1 WHERE (agora, agent, id) IN (SELECT * FROM free) RETURNING `+jobColumns,
		q.Agora, q.Model, Micros(now), most, tx.store.ID, Micros(now.Add(tx.store.Lease)))
	slices.SortFunc(jobs, func(a, b Job) int { return cmp.Or(cmp.Compare(a.Agent, b.Agent), cmp.Compare(a.ID, b.ID)) })
	return jobs
}

// HeldJobs returns the jobs that this server has leased, and nobody has taken since.
func (tx *Tx) HeldJobs() []Job {
	return tx.jobs(`SELECT `+jobColumns+` FROM jobs WHERE holder = $1 ORDER BY agora, agent, id`, tx.store.ID)
}

// LeasesEnd returns when the first of this server's leases ends unless it is renewed, in Unix microseconds.
func (tx *Tx) LeasesEnd() int64 {
	return tx.Number(`SELECT COALESCE(MIN(held_until), 0) FROM jobs WHERE holder = $1`, tx.store.ID)
}

// HasLease reports whether a job is still wanted, and still this server's.
func (tx *Tx) HasLease(j Job) bool {
	return tx.exists(`SELECT 1 FROM jobs WHERE agora = $1 AND agent = $2 AND id = $3 AND holder = $4 AND version = $5`,
		j.Agora, j.Agent, j.ID, tx.store.ID, j.Version)
}

// RenewJobs extends this server's leases.
func (tx *Tx) RenewJobs() {
	tx.setLeases(tx.store.ID, tx.store.Now().Add(tx.store.Lease).UnixMicro())
}

// ReleaseJobs gives up this server's leases.
func (tx *Tx) ReleaseJobs() { tx.setLeases("", 0) }

// setLeases passes over a locked row, which is about to go, rather than risk a deadlock.
func (tx *Tx) setLeases(holder string, until int64) {
	tx.Exec(`UPDATE jobs SET holder = $2, held_until = $3 WHERE (agora, agent, id) IN
		(SELECT agora, agent, id FROM jobs WHERE holder = $1`+tx.store.engine.skipLocked()+`)`, tx.store.ID, holder, until)
}
