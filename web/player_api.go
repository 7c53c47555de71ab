package web

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"sync"

	"github.com/labstack/echo/v4"

	"github.com/exp-runner/exp/experiment"
	"github.com/exp-runner/exp/sqlite"
	"github.com/exp-runner/exp/web/session"
	"github.com/exp-runner/exp/web/wire"
)

func (s *Server) enter(c echo.Context) error {
	var request wire.Enter
	if err := readJSON(c, &request); err != nil {
		return err
	}
	stored, source, err := s.audience(c, request.Study, request.Query, request.RobotKey)
	if err != nil {
		return err
	}
	c.Set(visitorKey, visitor{stored.Study, source})
	state, err := s.hub.Enter(c.Request().Context(), stored, source, &request)
	if err != nil {
		return err
	}
	return s.reply(c, state)
}

// visitor is who asks to enter. It is kept in the request's context under visitorKey, for wording a refusal.
type visitor struct {
	study  *experiment.Study
	source experiment.Source
}

const visitorKey = "visitor"

// refusedEnd returns the screen that explains a refusal, in the study's words where the request has found its study.
func refusedEnd(c echo.Context, refusal *experiment.RefusalError) *wire.End {
	v, ok := c.Get(visitorKey).(visitor)
	if !ok {
		return &wire.End{Status: "refused", Title: experiment.Texts{}.Get("refused.title"), Lines: []string{refusal.Error()}}
	}
	return session.Refused(v.study, v.source, refusal)
}

// errNoStudy answers for a study that does not exist, and equally for a draft that the visitor may not see.
var errNoStudy = experiment.Refusal(experiment.Forbidden, "refused.missing")

func (s *Server) sync(c echo.Context) error {
	var request wire.Sync
	if err := readJSON(c, &request); err != nil {
		return err
	}
	state, err := s.hub.Sync(c.Request().Context(), &request)
	if err != nil {
		return err
	}
	return s.reply(c, state)
}

// reply sends a player its state. A plan can be large, and stays in memory for as long as the player takes to read it.
func (s *Server) reply(c echo.Context, state *wire.State) error {
	body := borrowBuffer()
	defer returnBuffer(body)
	if err := json.NewEncoder(body).Encode(state); err != nil {
		return err
	}
	if body.Len() > freeBodyBytes {
		sending := &transfer{budget: &s.replies, setDeadline: http.NewResponseController(c.Response().Writer).SetWriteDeadline}
		defer sending.release()
		if !sending.grow(body.Len(), false) {
			return errOverBudget
		}
	}
	return c.JSONBlob(http.StatusOK, body.Bytes())
}

// buffers holds those for players' requests and replies, which would otherwise be most of the garbage in a crowd.
var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func borrowBuffer() *bytes.Buffer { return buffers.Get().(*bytes.Buffer) }

func returnBuffer(b *bytes.Buffer) {
	const largestKept = 256 << 10
	if b.Reset(); b.Cap() <= largestKept {
		buffers.Put(b)
	}
}

// readJSON ignores the content type, which a beacon cannot set.
func readJSON(c echo.Context, into any) error {
	buffer := borrowBuffer()
	defer returnBuffer(buffer)
	_, err := buffer.ReadFrom(c.Request().Body)
	body := buffer.Bytes()
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); err != nil && !tooLarge {
		// A body cut short is the network's fault, and the player should send it again.
		return experiment.Errorf(experiment.Unavailable, "The request was cut short.")
	}
	if err == nil {
		if err := countResponses(body); err != nil {
			return err
		}
		err = json.Unmarshal(body, into)
	}
	if err != nil {
		return unreadable(err)
	}
	return nil
}

// countResponses refuses too many responses before they are decoded, since three bytes of JSON would each take a whole struct.
func countResponses(body []byte) error {
	if bytes.Count(body, []byte(",")) < wire.MaxResponses {
		return nil
	}
	var outline struct{ Responses responseCount }
	if err := json.Unmarshal(body, &outline); err != nil {
		return unreadable(err)
	}
	if outline.Responses > wire.MaxResponses {
		return session.ErrTooManyResponses
	}
	return nil
}

// responseCount adds up the lengths of lists, since a key can be repeated.
type responseCount int

func (n *responseCount) UnmarshalJSON(list []byte) error {
	var items []skipped
	err := json.Unmarshal(list, &items)
	*n += responseCount(len(items))
	return err
}

// skipped takes the place of any JSON value, and no memory.
type skipped struct{}

func (*skipped) UnmarshalJSON([]byte) error { return nil }

// audience returns the study that a visitor may see, and what their run would
// count as. To anyone else, a draft is no different from no study.
func (s *Server) audience(c echo.Context, name, rawQuery, robotKey string) (*experiment.StoredStudy, experiment.Source, error) {
	ctx := c.Request().Context()
	stored, err := s.db.Study(ctx, name)
	if experiment.CodeOf(err) == experiment.NotFound {
		err = errNoStudy
	}
	if err != nil {
		return nil, "", err
	}
	if robotKey != "" {
		key, err := s.db.RobotKey(ctx)
		if err == nil && !sameSecret(robotKey, key) {
			err = experiment.Errorf(experiment.Forbidden, "the robot key is not this server's; is it using another data folder?")
		}
		return stored, experiment.Robot, err
	}
	query := experiment.ParseLink(rawQuery)
	switch {
	case sameSecret(query.Get("preview"), stored.PreviewKey):
		return stored, experiment.Preview, nil
	case query.Has("preview"):
		// A damaged preview link must not make a paid participant.
		return nil, "", experiment.ErrBadLink
	case stored.State != experiment.Draft:
		return stored, experiment.Human, nil
	case s.direct(c.Request()):
		return stored, experiment.Preview, nil
	}
	if _, err := s.identify(c); errors.Is(err, sqlite.ErrNoAccount) {
		return nil, "", errNoStudy
	} else if err != nil {
		return nil, "", err
	}
	return stored, experiment.Preview, nil
}
