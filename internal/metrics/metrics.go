// Package metrics serves a server's figures to Prometheus, and its health to a
// load balancer.
package metrics

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

const healthTimeout = 5 * time.Second

// Metrics counts what one server does. Its methods are safe for concurrent use.
type Metrics struct {
	registry *prometheus.Registry
	refusals *prometheus.CounterVec
	moves    prometheus.Counter
	commits  prometheus.Histogram
}

// New starts every count at zero. causes are the refusals to report before the
// first one happens, without which Prometheus would miss that first one.
func New(causes ...string) *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	m := &Metrics{
		registry: registry,
		refusals: add.NewCounterVec(prometheus.CounterOpts{
			Name: "gridmatch_refusals_total", Help: "Connections and sessions turned away, by cause.",
		}, []string{"cause"}),
		moves: add.NewCounter(prometheus.CounterOpts{
			Name: "gridmatch_moves_total", Help: "Moves played.",
		}),
		commits: add.NewHistogram(prometheus.HistogramOpts{
			Name: "gridmatch_commit_seconds", Help: "Time taken to commit to the store.",
			Buckets: prometheus.ExponentialBuckets(0.00025, 2, 15), // up to 4 s
		}),
	}
	for _, cause := range causes {
		m.refusals.WithLabelValues(cause)
	}
	return m
}

// Refused counts a refusal. cause must be one of the server's own few words,
// never text from a client: each new one is kept for good.
func (m *Metrics) Refused(cause string) { m.refusals.WithLabelValues(cause).Inc() }

// Moved counts a move.
func (m *Metrics) Moved() { m.moves.Inc() }

// Committed records how long a commit took.
func (m *Metrics) Committed(took time.Duration) { m.commits.Observe(took.Seconds()) }

// Probes are what the HTTP server asks of the game server at each request.
type Probes struct {
	Sessions    func() int
	SolverQueue func() int
	Health      func(context.Context) error
}

// Server returns an HTTP server, not yet started, for /metrics and /healthz.
func (m *Metrics) Server(probes Probes) *http.Server {
	live := prometheus.NewRegistry()
	gauge := func(name, help string, read func() int) {
		promauto.With(live).NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help},
			func() float64 { return float64(read()) })
	}
	gauge("gridmatch_sessions", "Sessions open now.", probes.Sessions)
	gauge("gridmatch_solver_queue", "Requests that the solver has yet to answer.", probes.SolverQueue)

	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(prometheus.Gatherers{m.registry, live},
		promhttp.HandlerOpts{MaxRequestsInFlight: 4}))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), healthTimeout)
		defer cancel()
		if probes.Health(ctx) != nil {
			// The cause may name paths or a database, and this port has no sign-in.
			http.Error(w, "unhealthy", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	return &http.Server{
		Handler:        mux,
		ReadTimeout:    5 * time.Second,
		WriteTimeout:   2 * healthTimeout,
		IdleTimeout:    2 * time.Minute,
		MaxHeaderBytes: 8 << 10,
	}
}
