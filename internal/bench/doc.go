// Package bench measures the real server through real SSH connections on
// loopback, beside baselines in the same run. It is all in test files, and needs
// Linux. docs/performance.md has the command, the method and the figures.
package bench
