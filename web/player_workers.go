package web

import (
	"github.com/labstack/echo/v4"
)

// onWorker runs a player's request on a pooled goroutine. These handlers need a deep stack, which Go would take from
// each idle connection at every garbage collection and regrow for its next answer. In a crowd that doubled the slowest replies.
func (s *Server) onWorker(handler echo.HandlerFunc) echo.HandlerFunc {
	handler = recovering(handler)
	return func(c echo.Context) error {
		done := make(chan error, 1)
		if err := s.workers.Submit(func() { done <- handler(c) }); err != nil {
			return err
		}
		return <-done
	}
}
