package pilot

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"
)

// carrier posts JSON to a path below the server's address. The reply is one of the [buffers].
type carrier interface {
	post(ctx context.Context, path string, body []byte) (status int, reply *bytes.Buffer, err error)
}

// transport carries requests with an [http.RoundTripper].
type transport struct {
	http.RoundTripper
	server *url.URL
}

func (t transport) post(ctx context.Context, path string, body []byte) (int, *bytes.Buffer, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, t.server.String()+path, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	response, err := t.RoundTrip(request)
	if err != nil {
		return 0, nil, err
	}
	return read(response)
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func read(response *http.Response) (status int, body *bytes.Buffer, err error) {
	body = buffers.Get().(*bytes.Buffer)
	body.Reset()
	_, err = body.ReadFrom(response.Body)
	return response.StatusCode, body, errors.Join(err, response.Body.Close())
}

// connection is one robot's own connection, as each browser has one. It carries one request at a time, on the
// caller's goroutine. An [http.Client] would take twice the processor time from the server that the pilot is measuring.
type connection struct {
	server *url.URL
	conn   net.Conn
	reader *bufio.Reader
	// keep stops the end of the pilot from closing the connection.
	keep func() bool
}

func (c *connection) post(ctx context.Context, path string, body []byte) (status int, reply *bytes.Buffer, err error) {
	if c.conn == nil {
		if err := c.dial(ctx); err != nil {
			return 0, nil, err
		}
	}
	defer func() {
		if err != nil {
			c.hangUp()
		}
	}()
	if err := c.conn.SetDeadline(time.Now().Add(requestTimeout)); err != nil {
		return 0, nil, err
	}
	const layout = "POST %s%s HTTP/1.1\r\nHost: %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s"
	if _, err := fmt.Fprintf(c.conn, layout, c.server.EscapedPath(), path, c.server.Host, len(body), body); err != nil {
		return 0, nil, err
	}
	response, err := http.ReadResponse(c.reader, nil)
	if err != nil {
		return 0, nil, err
	}
	if response.Close {
		defer c.hangUp()
	}
	return read(response)
}

func (c *connection) dial(ctx context.Context) error {
	dialer := &net.Dialer{Timeout: requestTimeout}
	dial := dialer.DialContext
	if c.server.Scheme == "https" {
		dial = (&tls.Dialer{NetDialer: dialer}).DialContext
	}
	conn, err := dial(ctx, "tcp", net.JoinHostPort(c.server.Hostname(), cmp.Or(c.server.Port(), c.server.Scheme)))
	if err != nil {
		return err
	}
	// Most replies are a few hundred bytes, and a long body is read past the buffer.
	c.conn, c.reader = conn, bufio.NewReaderSize(conn, 1024)
	c.keep = context.AfterFunc(ctx, func() { _ = conn.Close() })
	return nil
}

func (c *connection) hangUp() {
	if c.conn != nil {
		c.keep()
		_ = c.conn.Close() // nothing is waiting to be sent
		c.conn = nil
	}
}
