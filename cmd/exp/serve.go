package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/exp-runner/exp/models/catalog"
	"github.com/exp-runner/exp/sqlite"
	"github.com/exp-runner/exp/web"
	"github.com/exp-runner/exp/web/prolific"
	"github.com/exp-runner/exp/web/watch"
)

type serveFlags struct {
	data                                         *string
	listen, publicURL                            string
	domain, httpListen, acmeDirectory, acmeEmail string
	backups, liveMemory                          uint
	prolificURL, prolificTokenFile               string
	logFormat, logLevel                          string
}

func newServeCommand(cat *catalog.Catalog) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the server",
		Long: `Run the server for participants and experimenters. The first start creates the
data folder with the preset studies, and prints a link that creates the first account.

By default only this machine can connect. To go on the internet, give --domain, which
gets a certificate and accepts its authority's terms, or put a proxy in front and
give --public-url. Each setting can also come from the variable named beside it.`,
		Example: `  exp serve
  exp serve --data /var/lib/exp --domain lab.example.org
  EXP_PUBLIC_URL=https://example.org/lab exp serve`,
		Args: cobra.NoArgs,
	}
	f, flags := &serveFlags{data: dataFlag(cmd)}, cmd.Flags()
	flags.StringVar(&f.listen, "listen", "", "the `host:port` to listen on (default 127.0.0.1:8080, or :443 with --domain)")
	flags.StringVar(&f.publicURL, "public-url", "", "the `URL` at which people reach the server, if it is behind a proxy")
	flags.StringVar(&f.domain, "domain", "", "serve HTTPS under this `name`, with an automatic certificate")
	flags.StringVar(&f.httpListen, "http-listen", ":80", "with --domain, the `host:port` that redirects to HTTPS")
	flags.StringVar(&f.acmeDirectory, "acme-directory", web.LetsEncrypt, "with --domain, the certificate authority's `URL`")
	flags.StringVar(&f.acmeEmail, "acme-email", "", "with --domain, an `address` at which the authority can reach you")
	flags.UintVar(&f.backups, "backups", 7, "the `number` of daily backups to keep in the data folder; 0 takes none")
	flags.UintVar(&f.liveMemory, "live-memory", uint(watch.DefaultLimits.LaneBytes>>20),
		"the `MiB` for live models, which holds 10,000 people with the default models")
	flags.StringVar(&f.prolificTokenFile, "prolific-token-file", "", "a `file` that holds a token of Prolific's API, in place of "+tokenVariable)
	flags.StringVar(&f.prolificURL, "prolific-url", "https://api.prolific.com/api/v1", "with a token, the base `URL` of Prolific's API")
	flags.StringVar(&f.logFormat, "log-format", "text", "the log's `format`: text or json")
	flags.StringVar(&f.logLevel, "log-level", "info", "the least `level` to log: debug (every request), info, warn or error")
	flags.VisitAll(alsoFromEnvironment)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return f.serve(cmd.Context(), cat, cmd.ErrOrStderr()) }
	return cmd
}

func (f *serveFlags) serve(ctx context.Context, cat *catalog.Catalog, messages io.Writer) (err error) {
	if err := f.startLog(messages); err != nil {
		return err
	}
	// The live models make up most of a crowd's heap, and Go's default would double that.
	defer allowGarbage(288<<20, 25)()
	var https *web.HTTPS
	address := cmp.Or(f.listen, "127.0.0.1:8080")
	if f.domain != "" {
		address = cmp.Or(f.listen, ":443")
		if https, err = web.NewHTTPS(f.domain, f.acmeDirectory, f.acmeEmail, *f.data); err != nil {
			return err
		}
	}
	api, err := f.prolificClient()
	if err != nil {
		return err
	}
	db, err := sqlite.OpenToServe(ctx, *f.data, cat.Kinds)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()

	listener, err := listen(ctx, address, "--listen")
	if err != nil {
		return err
	}
	defer listener.Close() //nolint:errcheck // the server has already closed it, if it started
	config := web.Config{Address: listener.Addr(), PublicURL: f.publicURL, LiveBytes: int(f.liveMemory) << 20, Version: version(), Prolific: api}
	var plain net.Listener
	if https != nil {
		if plain, err = listen(ctx, f.httpListen, "--http-listen"); err != nil {
			return err
		}
		defer plain.Close() //nolint:errcheck // likewise
		config.PublicURL, listener = cmp.Or(f.publicURL, https.URL(listener.Addr())), https.Secure(listener)
	}
	server, err := web.New(db, cat, config)
	if err == nil {
		err = f.greet(ctx, messages, server, listener.Addr())
	}
	if err != nil {
		return err
	}

	jobs, ctx := errgroup.WithContext(ctx)
	jobs.Go(func() error { return server.Serve(ctx, listener) })
	jobs.Go(func() error { db.Upkeep(ctx, int(f.backups)); return nil })
	if https != nil {
		jobs.Go(func() error { return https.Run(ctx, plain, server) })
	}
	defer slog.Info("stopped")
	return jobs.Wait()
}

// tokenVariable has no flag, because other users of the machine can read a command line.
const tokenVariable = "EXP_PROLIFIC_TOKEN"

// prolificClient returns nil if there is no token.
func (f *serveFlags) prolificClient() (*prolific.Client, error) {
	token := os.Getenv(tokenVariable)
	if f.prolificTokenFile != "" {
		text, err := os.ReadFile(f.prolificTokenFile)
		if failed, ok := errors.AsType[*os.PathError](err); ok {
			// The name is left out, in case the token itself was given as one.
			return nil, fmt.Errorf("cannot read the file that --prolific-token-file names: %w", failed.Err)
		}
		token = strings.TrimPrefix(string(text), "\ufeff")
	} else if token == "" {
		return nil, nil
	}
	return prolific.NewClient(f.prolificURL, strings.TrimSpace(token))
}

func listen(ctx context.Context, address, flag string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with %s", err, flag)
	}
	return listener, nil
}

func (f *serveFlags) startLog(w io.Writer) error {
	var level slog.Level
	if level.UnmarshalText([]byte(f.logLevel)) != nil {
		return fmt.Errorf("--log-level must be debug, info, warn or error, not %q", f.logLevel)
	}
	switch options := (&slog.HandlerOptions{Level: level}); f.logFormat {
	case "text":
		slog.SetDefault(slog.New(slog.NewTextHandler(w, options)))
	case "json":
		slog.SetDefault(slog.New(slog.NewJSONHandler(w, options)))
	default:
		return fmt.Errorf("--log-format must be text or json, not %q", f.logFormat)
	}
	return nil
}

// greet prints the first links, or logs them where every line must be JSON.
func (f *serveFlags) greet(ctx context.Context, w io.Writer, server *web.Server, address net.Addr) error {
	slog.Info("started", "version", version(), "listen", address.String(), "url", server.URL("/"), "data", *f.data)
	if tcp, ok := address.(*net.TCPAddr); ok && !tcp.IP.IsLoopback() && !strings.HasPrefix(server.URL("/"), "https:") {
		slog.Warn("other machines can connect without HTTPS, so passwords and data travel in the clear; see --domain and --public-url")
	}
	if f.logFormat == "json" {
		link, err := server.SetUpURL(ctx)
		if link != "" {
			slog.Warn("create the first account", "url", link)
		}
		return err
	}
	welcome, err := server.Welcome(ctx)
	if err == nil {
		_, err = io.WriteString(w, "\n"+welcome)
	}
	return err
}
