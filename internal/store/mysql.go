package store

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"inquest/internal/mysqlurl"
)

// The server's error numbers.
const (
	mysqlDiskFull       = 1021
	mysqlAccessDenied   = 1045
	mysqlNoDatabase     = 1049
	mysqlShuttingDown   = 1053
	mysqlDuplicateIndex = 1061
	mysqlUnknown        = 1105
	mysqlTableFull      = 1114
	mysqlLockTimeout    = 1205
	mysqlDeadlock       = 1213
	mysqlKilled         = 1927
	mysqlIdleTimeout    = 4031

	// These are the fault of a row.
	mysqlNull           = 1048
	mysqlRowTooLarge    = 1118
	mysqlPacketTooLarge = 1153
	mysqlOutOfRange     = 1264
	mysqlBadValue       = 1366
	mysqlTooLong        = 1406
	mysqlSignal         = 1644
)

const (
	mysqlConnections = 8
	mysqlIOTimeout   = 2 * time.Minute
	nowMillis        = "CAST(UNIX_TIMESTAMP(NOW(3)) * 1000 AS SIGNED)"
)

var errRowTooLarge = errors.New("a row is larger than the database server's max_allowed_packet")

type mysqlEngine struct{ read, write *sql.DB }

func openMySQL(location string, options Options) (*mysqlEngine, error) {
	config, err := mysqlurl.Parse(location)
	if err != nil {
		return nil, err
	}
	if config.DBName == "" {
		return nil, errors.New("the URL names no database")
	}
	config.InterpolateParams, config.ClientFoundRows = true, true
	config.MaxAllowedPacket = 0 // ask the server, which would answer a larger one by hanging up
	config.ReadTimeout, config.WriteTimeout = mysqlIOTimeout, mysqlIOTimeout
	config.Params = map[string]string{"time_zone": "'+00:00'", "sql_mode": "'STRICT_ALL_TABLES'"}
	read, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	// A holder that is paused inside a transaction would keep its cluster's row
	// locked, and its standby out. So the server drops a writer that falls silent.
	silence := max(cmp.Or(options.Lease, time.Minute), 2*time.Second)
	config = config.Clone()
	config.Params["wait_timeout"] = strconv.Itoa(int(silence.Seconds()))
	write, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	e := &mysqlEngine{read: sql.OpenDB(read), write: sql.OpenDB(write)}
	for _, pool := range []*sql.DB{e.read, e.write} {
		pool.SetMaxOpenConns(mysqlConnections)
		pool.SetMaxIdleConns(mysqlConnections)
		pool.SetConnMaxLifetime(5 * time.Minute)
	}
	e.write.SetMaxOpenConns(0) // renewing a lease must never queue behind other writers
	e.write.SetConnMaxIdleTime(silence / 2)
	return e, nil
}

func (*mysqlEngine) dialect() *dialect  { return &mysqlDialect }
func (e *mysqlEngine) readers() *sql.DB { return e.read }
func (e *mysqlEngine) writers() *sql.DB { return e.write }

func (e *mysqlEngine) exclusively(ctx context.Context, migrate func() error) error {
	const lock = "CONCAT('inquest.', LEFT(DATABASE(), 50))"
	conn, err := e.read.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	var locked bool
	for !locked {
		if err := conn.QueryRowContext(ctx, "SELECT GET_LOCK("+lock+", 30)").Scan(&locked); err != nil {
			return err
		}
	}
	err = migrate()
	_, unlockErr := conn.ExecContext(context.WithoutCancel(ctx), "DO RELEASE_LOCK("+lock+")")
	return errors.Join(err, unlockErr)
}

func isMySQLError(err error, numbers ...uint16) bool {
	server, ok := errors.AsType[*mysql.MySQLError](err)
	return ok && slices.Contains(numbers, server.Number)
}

func (*mysqlEngine) transient(err error) bool {
	_, network := errors.AsType[*net.OpError](err)
	return network || errors.Is(err, mysql.ErrInvalidConn) || errors.Is(err, driver.ErrBadConn) ||
		isMySQLError(err, mysqlDeadlock, mysqlLockTimeout, mysqlShuttingDown, mysqlKilled, mysqlIdleTimeout)
}

func (*mysqlEngine) explain(err error) error {
	switch {
	case isMySQLError(err, mysqlDiskFull, mysqlTableFull):
		return fmt.Errorf("the server's disk is full; work resumes when there is room (%w)", err)
	case errors.Is(err, mysql.ErrPktTooLarge), isMySQLError(err, mysqlPacketTooLarge),
		isMySQLError(err, mysqlUnknown) && strings.Contains(err.Error(), "max_allowed_packet"):
		return errRowTooLarge
	case isMySQLError(err, mysqlNoDatabase):
		return fmt.Errorf("create the database first, with CREATE DATABASE (%w)", err)
	case isMySQLError(err, mysqlAccessDenied):
		return fmt.Errorf("check the user in the URL, and its password_file (%w)", err)
	}
	return err
}

// Leases run on the server's clock, so the daemons' clocks need not agree.
func (e *mysqlEngine) acquire(ctx context.Context, c claim, period time.Duration) error {
	return e.setLease(ctx, c, period, "(holder = ? OR lease_ms <= "+nowMillis+")")
}

func (e *mysqlEngine) renew(ctx context.Context, c claim, period time.Duration) error {
	return e.setLease(ctx, c, period, "holder = ?")
}

func (e *mysqlEngine) setLease(ctx context.Context, c claim, period time.Duration, condition string) error {
	result, err := e.write.ExecContext(ctx,
		"UPDATE clusters SET holder = ?, lease_ms = "+nowMillis+" + ? WHERE cluster = ? AND "+condition,
		c.holder, period.Milliseconds(), c.cluster, c.holder)
	if err != nil {
		return err
	}
	if matched, err := result.RowsAffected(); err != nil || matched == 0 {
		return cmp.Or(err, ErrNotHolder)
	}
	return nil
}

func (*mysqlEngine) reserve() error { return nil }
func (*mysqlEngine) fenced() bool   { return true }

func (e *mysqlEngine) close() error { return errors.Join(e.read.Close(), e.write.Close()) }
