package web

import (
	"fmt"
	"net/http"
	"runtime/debug"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/exp-runner/exp/experiment"
	"github.com/exp-runner/exp/web/wire"
)

const contentSecurityPolicy = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; object-src 'none'"

func (s *Server) addMiddleware() error {
	origins := http.NewCrossOriginProtection()
	if s.public {
		// A proxy may not pass on the Host that the browser used.
		if err := origins.AddTrustedOrigin(s.origin); err != nil {
			return err
		}
	}
	s.echo.HTTPErrorHandler = s.showError
	s.echo.Pre(logRequests, recovering, func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			s.stripBase(c.Request())
			s.setHeaders(c.Response().Header(), c.Request())
			if origins.Check(c.Request()) != nil {
				return experiment.Errorf(experiment.Forbidden, "This request came from another site, so it was refused.")
			}
			return next(c)
		}
	})
	return nil
}

// recovering returns a handler's panic as an error.
func recovering(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) (err error) {
		defer func() {
			if p := recover(); p == http.ErrAbortHandler { //nolint:errorlint // net/http compares it the same way
				panic(p)
			} else if p != nil {
				err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
			}
		}()
		return next(c)
	}
}

// stripBase lets a proxy either pass the base path on or remove it.
func (s *Server) stripBase(r *http.Request) {
	if rest, ok := strings.CutPrefix(r.URL.Path, s.base); ok && s.base != "" && (rest == "" || rest[0] == '/') {
		r.URL.Path, r.URL.RawPath = "/"+strings.TrimPrefix(rest, "/"), ""
	}
}

func (s *Server) setHeaders(h http.Header, r *http.Request) {
	h.Set("Cache-Control", "no-store")
	h.Set("X-Content-Type-Options", "nosniff")
	if strings.HasPrefix(s.origin, "https:") {
		// Without includeSubDomains: the name may be a whole university's.
		h.Set("Strict-Transport-Security", "max-age=31536000")
	}
	h.Set("Content-Security-Policy", contentSecurityPolicy)
	if r.Method == http.MethodPost && r.URL.Path == wire.SyncPath {
		// The rest concern only documents, and would be a third of every acknowledgement.
		return
	}
	// Links hold recruitment ids and secrets, which other sites must not learn.
	h.Set("Referrer-Policy", "same-origin")
	// Together these isolate the page, which gives the player high-resolution timers.
	h.Set("Cross-Origin-Opener-Policy", "same-origin")
	h.Set("Cross-Origin-Embedder-Policy", "require-corp")
}
