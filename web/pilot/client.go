package pilot

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/exp-runner/exp/experiment"
	"github.com/exp-runner/exp/web/wire"
)

const (
	requestTimeout = 30 * time.Second
	// The pause between tries grows from firstRetry to slowestRetry.
	firstRetry   = 100 * time.Millisecond
	slowestRetry = 2 * time.Second
	// patience is how long a robot retries one request. A browser never gives up.
	patience = 2 * time.Minute
)

// client makes one robot's requests.
type client struct {
	carrier
	url      string
	failures int
}

// reply is what a robot needs of a [wire.State]. Its screens are read when they are first played. Hundreds of robots
// pass a quiz in the same second, and reading all their plans then would delay the answers being timed.
type reply struct {
	Next    int              `json:"next"`
	Steps   [][4]int32       `json:"steps"`
	Screens []jsontext.Value `json:"screens"`
	End     *wire.End        `json:"end"`
}

// screen is what a robot needs of a [wire.Screen].
type screen struct {
	// text is the screen's JSON, until it is read.
	text     jsontext.Value
	ID       string                `json:"id"`
	Kind     experiment.ScreenKind `json:"kind"`
	Options  []struct{}            `json:"options"`
	Deadline int                   `json:"deadline"`
	Feedback int                   `json:"feedback"`
	Meaning  *wire.Meaning         `json:"meaning"`
}

func (s *screen) open() error {
	text := s.text
	if s.text = nil; text == nil {
		return nil
	}
	return jsonv2.Unmarshal(text, s, trusting)
}

// trusting skips a slow check that the server's own JSON does not need.
var trusting = jsontext.AllowDuplicateNames(true)

// call posts a request until it is answered or refused for good.
func (c *client) call(ctx context.Context, path string, request any) (*reply, error) {
	body, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	start := time.Now()
	for wait := firstRetry; ; wait = min(2*wait, slowestRetry) {
		state, again, err := c.try(ctx, path, body)
		if err == nil || ctx.Err() != nil {
			return state, err
		}
		c.failures++
		if !again || time.Since(start) > patience {
			return nil, err
		}
		if !sleepUntil(ctx, time.Now().Add(wait/2+rand.N(wait))) {
			return nil, ctx.Err()
		}
	}
}

func (c *client) try(ctx context.Context, path string, body []byte) (state *reply, again bool, err error) {
	status, text, err := c.post(ctx, path, body)
	if err != nil {
		return nil, true, fmt.Errorf("cannot reach %s: %w", c.url+path, err)
	}
	defer buffers.Put(text)
	if status == http.StatusOK {
		state = new(reply)
		return state, true, jsonv2.Unmarshal(text.Bytes(), state, trusting)
	}
	// A proxy's error page is not JSON, and leaves the status as the message.
	failure := wire.Failure{Message: fmt.Sprint(status, " ", http.StatusText(status))}
	_ = json.Unmarshal(text.Bytes(), &failure)
	return nil, status >= 500 || status == http.StatusTooManyRequests, fmt.Errorf("%s answered: %s", c.url+path, failure.Message)
}
