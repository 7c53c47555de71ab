package sqlite

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"
)

// statements runs SQL on the reader pool or on the writer's connection,
// preparing each text once. Texts are constants; values are always bound.
type statements struct {
	on interface {
		PrepareContext(context.Context, string) (*sql.Stmt, error)
	}
	prepared sync.Map
	// direct, if set, runs the statements that return no rows.
	direct *direct
}

func (s *statements) prepare(query string) (*sql.Stmt, error) {
	if stmt, ok := s.prepared.Load(query); ok {
		return stmt.(*sql.Stmt), nil
	}
	stmt, err := s.on.PrepareContext(context.Background(), query)
	if err != nil {
		return nil, err
	}
	if first, raced := s.prepared.LoadOrStore(query, stmt); raced {
		return first.(*sql.Stmt), stmt.Close()
	}
	return stmt, nil
}

// exec runs a statement and returns how many rows it changed.
func (s *statements) exec(query string, args ...any) (int64, error) {
	if s.direct != nil {
		return s.direct.exec(query, args)
	}
	stmt, err := s.prepare(query)
	if err != nil {
		return 0, err
	}
	result, err := stmt.ExecContext(context.Background(), args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// do runs a statement whose count of rows does not matter.
func (s *statements) do(query string, args ...any) error {
	_, err := s.exec(query, args...)
	return err
}

// each calls row for every row. The cursor is open meanwhile and holds up
// checkpoints, so row must not wait for anything.
func (s *statements) each(ctx context.Context, row func(*sql.Rows) error, query string, args ...any) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	stmt, err := s.prepare(query)
	if err != nil {
		return err
	}
	// Queries are short, and cancelling one on the writer would undo its whole group.
	rows, err := stmt.QueryContext(context.Background(), args...)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for rows.Next() {
		if err := row(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// all returns every row, scanned into the places that fields names.
func all[T any](ctx context.Context, s *statements, fields func(*T) []any, query string, args ...any) ([]T, error) {
	var list []T
	err := s.each(ctx, func(rows *sql.Rows) error {
		list = append(list, *new(T))
		return rows.Scan(fields(&list[len(list)-1])...)
	}, query, args...)
	return list, err
}

// one returns the first row, or the error missing if there is none.
func one[T any](ctx context.Context, s *statements, missing error, fields func(*T) []any, query string, args ...any) (T, error) {
	list, err := all(ctx, s, fields, query, args...)
	if err == nil && len(list) == 0 {
		err = missing
	}
	if err != nil {
		return *new(T), err
	}
	return list[0], nil
}

// value returns the single value that a query always gives.
func value[T any](ctx context.Context, s *statements, query string, args ...any) (T, error) {
	return one(ctx, s, sql.ErrNoRows, itself[T], query, args...)
}

// itself is the fields of a row with one column.
func itself[T any](v *T) []any { return []any{v} }

// millis stores a time as Unix milliseconds, and the zero time as NULL.
type millis time.Time

func (m millis) Value() (driver.Value, error) {
	if time.Time(m).IsZero() {
		return nil, nil
	}
	return time.Time(m).UnixMilli(), nil
}

func (m *millis) Scan(src any) error {
	*m = millis{}
	if ms, ok := src.(int64); ok {
		*m = millis(time.UnixMilli(ms).UTC())
	}
	return nil
}

// asJSON stores what V points to as JSON text.
type asJSON struct{ V any }

func (j asJSON) Value() (driver.Value, error) {
	data, err := json.Marshal(j.V)
	return string(data), err
}

func (j asJSON) Scan(src any) error {
	text, ok := src.(string)
	if !ok {
		return fmt.Errorf("JSON stored as %T", src)
	}
	return json.Unmarshal([]byte(text), j.V)
}

// hash is how a secret is stored. Secrets are random, so a fast hash is enough.
func hash(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}
