package metrics_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.org/gridmatch/internal/metrics"
)

func serve(t *testing.T, config *http.Server) (get func(path string) (int, string)) {
	t.Helper()
	server := httptest.NewUnstartedServer(nil)
	server.Config = config
	server.Start()
	t.Cleanup(server.Close)
	return func(path string) (int, string) {
		response, err := server.Client().Get(server.URL + path)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		if err != nil {
			t.Fatal(err)
		}
		return response.StatusCode, string(body)
	}
}

func TestMetrics(t *testing.T) {
	m := metrics.New("full", "banned")
	get := serve(t, m.Server(metrics.Probes{Sessions: func() int { return 7 }, SolverQueue: func() int { return 2 }}))
	m.Refused("full")
	m.Moved()
	m.Moved()
	m.Committed(3 * time.Millisecond)

	_, page := get("/metrics")
	for _, want := range []string{
		"gridmatch_sessions 7\n",
		"gridmatch_solver_queue 2\n",
		"gridmatch_moves_total 2\n",
		`gridmatch_refusals_total{cause="full"} 1`,
		`gridmatch_refusals_total{cause="banned"} 0`,
		`gridmatch_commit_seconds_bucket{le="0.002"} 0`,
		`gridmatch_commit_seconds_bucket{le="0.004"} 1`,
		"go_goroutines ",
	} {
		if !strings.Contains(page, "\n"+want) {
			t.Errorf("no line %q in\n%s", want, page)
		}
	}
}

func TestHealth(t *testing.T) {
	var broken atomic.Bool
	get := serve(t, metrics.New().Server(metrics.Probes{Health: func(context.Context) error {
		if broken.Load() {
			return errors.New("postgres://secret")
		}
		return nil
	}}))
	if status, body := get("/healthz"); status != http.StatusOK || body != "ok\n" {
		t.Errorf("healthy: got %d %q", status, body)
	}
	broken.Store(true)
	if status, body := get("/healthz"); status != http.StatusServiceUnavailable || body != "unhealthy\n" {
		t.Errorf("unhealthy: got %d %q", status, body)
	}
	if status, _ := get("/debug/pprof/"); status != http.StatusNotFound {
		t.Errorf("another path: got %d", status)
	}
}
