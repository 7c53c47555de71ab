package sqlite

import (
	"encoding/json"
	"errors"
	"net/url"
	"strings"

	"github.com/exp-runner/exp/experiment"
)

// ErrOvertaken says that a participant was changed by someone else, such as an
// erasure or a takeover, since the caller read them.
var ErrOvertaken = errors.New("the participant changed meanwhile")

// Progress is what one request adds to a participant's run.
type Progress struct {
	// ActiveRun is the participant as they stand afterwards. If their run has ended, its
	// outcome is stored with the entries, so that a crash cannot leave one without the other.
	ActiveRun ActiveRun
	Token     string
	Entries   []experiment.Entry
	// Event, if set, is an interruption to log.
	Event *experiment.Event
	// Backlog stores the entries and leaves the status as it is, even if it is idle or timed out.
	Backlog bool
}

// Append adds entries to a participant's log, and returns once they are on disk.
// If the cap has no place for them, it times out or holds the participant given.
func (db *DB) Append(progress Progress) error {
	p, token := progress.ActiveRun.Participant, hash(progress.Token)
	details := make([]string, len(progress.Entries))
	for i := range details {
		var err error
		if details[i], err = detailsOf(&progress.Entries[i]); err != nil {
			return err
		}
	}
	return db.write(func(tx *statements) error {
		advance := func() (int64, error) {
			return tx.exec(`UPDATE participants SET last_seen = ?, tab = ?, steps = ?, trials = ?, correct = ?, scored = ?, progress = ?
				WHERE id = ? AND token = ? AND steps = ? AND (status = 'active' OR ? AND status IN ('idle', 'timed_out'))`,
				millis(p.LastSeen), progress.ActiveRun.Tab, p.Steps, p.Trials, p.Correct, p.Scored, p.Progress, p.ID, token, p.Steps-len(details), progress.Backlog)
		}
		changed, err := advance()
		wasIdle := changed == 0
		if wasIdle && err == nil {
			// Setting the status rewrites indexes, so it is done only for those who were idle.
			if err = tx.do(`UPDATE participants SET status = 'active' WHERE id = ? AND status = 'idle'`, p.ID); err == nil {
				changed, err = advance()
			}
		}
		if err != nil {
			return err
		}
		if changed == 0 {
			return ErrOvertaken
		}
		for i := range details {
			if err := insertResponse(tx, p.ID, &progress.Entries[i], details[i]); err != nil {
				return err
			}
		}
		if progress.Event != nil {
			if err := insertEvent(tx, p.ID, *progress.Event); err != nil {
				return err
			}
		}
		if !progress.Backlog {
			if err := db.settle(tx, p, wasIdle); err != nil {
				return err
			}
		}
		return nil
	})
}

// detailsOf returns what the column details holds: a page's answers, or a trial's values in its task's own columns.
func detailsOf(entry *experiment.Entry) (string, error) {
	switch {
	case entry.Kind == experiment.Questions:
		answers, err := json.Marshal(entry.Answers)
		return string(answers), err
	case entry.Trial == nil:
		return "", nil
	}
	return encodeDetails(entry.Trial.Details), nil
}

func insertResponse(tx *statements, participant int64, entry *experiment.Entry, details string) error {
	t := entry.Trial
	if t == nil {
		t = &experiment.Trial{Record: &experiment.Record{}}
	}
	r, part := t.Record, t.Part
	if part == t.Task {
		part = ""
	}
	return tx.do(`INSERT INTO responses (participant, `+responseColumns+`)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		participant, int64(entry.Seq), string(entry.Kind), entry.ReceivedAt.UnixMilli(), t.Task, part, string(t.Stage),
		int64(t.Block), int64(t.Trial), int64(r.Repetition), t.Condition, t.Stimulus, details, r.Shown,
		t.Choice, t.CorrectChoice, nullable(t.Reward), int64(r.Position), r.Key, r.Input,
		nullable(t.RT), nullable(r.Onset), nullable(r.Fixation), nullable(entry.PriorFeedback), nullable(r.Wait), nullable(r.Frame),
		r.Interrupted, r.LostFocus, r.Synthetic)
}

func nullable(n experiment.Number) any {
	if !n.Valid {
		return nil
	}
	return n.Value
}

func encodeDetails(details experiment.Details) string {
	pairs := make([]string, len(details))
	for i, d := range details {
		pairs[i] = d.Name + "=" + url.QueryEscape(d.Value)
	}
	return strings.Join(pairs, "&")
}
