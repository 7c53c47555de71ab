package sqlite

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
)

// direct runs statements on one connection's driver, for one goroutine. Package sql
// would copy the arguments of each, which was a sixth of all that an answer allocates.
type direct struct {
	conn     *sql.Conn
	prepared map[string]driver.Stmt
	values   []driver.NamedValue
}

// exec runs a statement and returns how many rows it changed.
func (d *direct) exec(query string, args []any) (changed int64, err error) {
	d.values = d.values[:0]
	for i, arg := range args {
		if arg, err = driver.DefaultParameterConverter.ConvertValue(arg); err != nil {
			return 0, err
		}
		d.values = append(d.values, driver.NamedValue{Ordinal: i + 1, Value: arg})
	}
	// An argument can be a whole upload.
	defer clear(d.values)
	err = d.conn.Raw(func(conn any) error {
		if d.prepared[query] == nil {
			stmt, err := conn.(driver.ConnPrepareContext).PrepareContext(context.Background(), query)
			if err != nil {
				return err
			}
			d.prepared[query] = stmt
		}
		result, err := d.prepared[query].(driver.StmtExecContext).ExecContext(context.Background(), d.values)
		if err == nil {
			changed, err = result.RowsAffected()
		}
		return err
	})
	return changed, err
}

func (d *direct) close() error {
	return d.conn.Raw(func(any) (err error) {
		for _, stmt := range d.prepared {
			err = errors.Join(err, stmt.Close())
		}
		return err
	})
}
