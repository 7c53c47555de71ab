package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	modernc "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/exp-runner/exp/experiment"
)

// maxGroup bounds the jobs in one commit, and so the time that each waits for it.
const maxGroup = 2048

// A group is committed once gatherPause passes with no new job, or after maxGather in all.
const gatherPause, maxGather = time.Millisecond, 10 * time.Millisecond

// writer owns the one connection that writes. Whatever is queued while a commit
// is being synced goes into the next one, so the cost of syncing is shared.
type writer struct {
	db        *DB
	pool      *sql.DB
	conn      *sql.Conn
	tx        *statements
	straining atomic.Bool
	usualSize float64 // a moving average of the number of jobs in a group
	nextCut   int64   // the size of log at which boundLog tries again

	mu      sync.RWMutex // held for writing to close jobs
	closed  bool
	jobs    chan job
	stopped chan struct{}

	chores    chan func()
	interrupt atomic.Pointer[context.CancelCauseFunc] // stops the chore that is running
}

type job struct {
	run    func(tx *statements) error
	done   chan error
	queued time.Time
}

func startWriter(db *DB) (*writer, error) {
	pool, err := connect(db.path, fmt.Sprintf("%s&_pragma=journal_size_limit(%d)", writing, logBytes))
	if err != nil {
		return nil, err
	}
	conn, err := pool.Conn(context.Background())
	if err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	w := &writer{
		db: db, pool: pool, conn: conn, tx: &statements{on: conn, direct: &direct{conn: conn, prepared: map[string]driver.Stmt{}}},
		jobs: make(chan job, maxGroup), stopped: make(chan struct{}), chores: make(chan func()),
	}
	go w.loop()
	return w, nil
}

// write runs a job in a transaction and returns once that is synced to disk. A
// job that fails leaves no trace and does not affect the others in its group.
// It waits even if the caller has given up, so that the result is always known.
func (db *DB) write(run func(tx *statements) error) error {
	w := db.writer
	if w == nil {
		return errors.New("the database is open for reading only")
	}
	j := job{run: run, done: make(chan error, 1), queued: time.Now()}
	w.mu.RLock()
	if w.closed {
		w.mu.RUnlock()
		return experiment.Errorf(experiment.Unavailable, "The server is shutting down.")
	}
	w.jobs <- j
	w.mu.RUnlock()
	if interrupt := w.interrupt.Load(); interrupt != nil {
		(*interrupt)(errNotQuiet)
	}
	return <-j.done
}

// whileIdle runs long work between commits. As soon as a job is queued the work's
// context ends, and if the work then fails the result is errNotQuiet.
func (w *writer) whileIdle(ctx context.Context, work func(context.Context) error) error {
	ctx, interrupt := context.WithCancelCause(ctx)
	defer interrupt(nil)
	done := make(chan error, 1)
	chore := func() {
		w.interrupt.Store(&interrupt)
		defer w.interrupt.Store(nil)
		if len(w.jobs) > 0 {
			interrupt(errNotQuiet)
		}
		done <- work(ctx)
	}
	select {
	case w.chores <- chore:
	case <-w.stopped:
		return errNotQuiet
	}
	if err := <-done; err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return nil
}

func (w *writer) loop() {
	defer close(w.stopped)
	probes := time.NewTicker(time.Second)
	defer probes.Stop()
	for {
		select {
		case <-probes.C:
			w.db.watchDisk()
			w.probe()
		case chore := <-w.chores:
			chore()
		case first, open := <-w.jobs:
			if !open {
				return
			}
			w.serve(first)
			w.boundLog()
		}
	}
}

// gather returns the next group. Under load it waits while jobs keep arriving,
// because a commit costs as much processor time as ten jobs. Load is judged over many groups: with
// processors scarce, each job wakes the writer before the next can arrive, so one small group would beget another.
func (w *writer) gather(first job) []job {
	if w.usualSize > 1.05 || len(w.jobs) > 0 {
		for queued, until := -1, time.Now().Add(maxGather); queued < len(w.jobs) && len(w.jobs) < maxGroup/2 && time.Now().Before(until); {
			queued = len(w.jobs)
			time.Sleep(gatherPause)
		}
	}
	group := append(make([]job, 0, min(1+len(w.jobs), maxGroup)), first)
	for len(group) < maxGroup && len(w.jobs) > 0 {
		group = append(group, <-w.jobs)
	}
	w.usualSize += (float64(len(group)) - w.usualSize) / 10
	return group
}

// serve commits a job and those queued behind it, and answers them.
func (w *writer) serve(first job) {
	group := w.gather(first)
	results := make([]error, len(group))
	failure := w.commit(group, results)
	if failure != nil {
		// SQLite may have rolled back already, which makes this fail harmlessly.
		_ = w.tx.do(`ROLLBACK`)
		failure = w.db.report(failure)
	} else {
		w.probe()
	}
	for i, j := range group {
		if failure != nil {
			results[i] = failure
		}
		j.done <- results[i]
	}
	w.straining.Store(len(w.jobs) > 0 && time.Since(first.queued) > strain)
}

// strain is the wait for a commit beyond which background work, such as fitting, should pause.
const strain = 50 * time.Millisecond

// Straining reports whether writes are queueing up just now.
func (db *DB) Straining() bool { return db.writer != nil && db.writer.straining.Load() }

// commit runs a group. It fills in each job's own error, and returns an error
// only if nothing was stored.
func (w *writer) commit(group []job, results []error) error {
	if w.db.health.trouble.Load() == errHalted {
		return errHalted
	}
	if err := w.tx.do(`BEGIN IMMEDIATE`); err != nil {
		return err
	}
	for i, j := range group {
		if err := w.tx.do(`SAVEPOINT job`); err != nil {
			return err
		}
		results[i] = w.try(j)
		if results[i] != nil {
			if code := primaryCode(results[i]); code == codes.SQLITE_FULL || code == codes.SQLITE_IOERR || code == codes.SQLITE_CORRUPT {
				return results[i]
			}
			if err := w.tx.do(`ROLLBACK TO job`); err != nil {
				return errors.Join(results[i], err)
			}
		}
		if err := w.tx.do(`RELEASE job`); err != nil {
			return err
		}
	}
	return w.tx.do(`COMMIT`)
}

func (w *writer) try(j job) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("a write panicked: %v", p)
		}
	}()
	return j.run(w.tx)
}

func primaryCode(err error) int {
	if e, ok := errors.AsType[*modernc.Error](err); ok {
		return e.Code() & 0xff
	}
	return 0
}

func (w *writer) close() error {
	w.mu.Lock()
	if w.closed {
		w.mu.Unlock()
		return nil
	}
	w.closed = true
	close(w.jobs)
	w.mu.Unlock()
	<-w.stopped
	err := w.tx.direct.close()
	w.tx.prepared.Range(func(_, stmt any) bool {
		err = errors.Join(err, stmt.(*sql.Stmt).Close())
		return true
	})
	return errors.Join(err, w.conn.Close(), w.pool.Close())
}
