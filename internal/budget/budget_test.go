package budget_test

import (
	"context"
	"errors"
	"net/netip"
	"testing"
	"testing/synctest"
	"time"

	"example.org/gridmatch/internal/budget"
)

func address(n int) netip.Addr { return netip.AddrFrom4([4]byte{192, 0, 2, byte(n)}) }

// fill takes all that a share can get, in pieces of one size.
func fill(t *testing.T, s budget.Share, piece int) (holds []*budget.Hold) {
	for {
		h, err := s.Take(t.Context(), piece)
		if err != nil {
			return holds
		}
		holds = append(holds, h)
	}
}

func TestGreedyAddressesLeaveRoomForSmallWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := budget.New(3000)
		if got := len(fill(t, b.For(address(0)), 100)); got != 10 {
			t.Errorf("one address got %d hundreds of 3000, want a third", got)
		}
		for n := range 50 {
			fill(t, b.For(address(n)), 100)
		}
		if _, err := b.For(address(99)).Take(t.Context(), 100); !errors.Is(err, budget.ErrBusy) {
			t.Errorf("large work got %v, want ErrBusy", err)
		}
		if _, err := b.For(address(99)).Take(t.Context(), 10); err != nil {
			t.Errorf("small work got %v", err)
		}
	})
}

func TestAnIPv6NetworkIsOneAddress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := budget.New(300)
		fill(t, b.For(netip.MustParseAddr("2001:db8::1")), 10)
		if more := fill(t, b.For(netip.MustParseAddr("2001:db8::2")), 10); len(more) > 0 {
			t.Errorf("a second address in the /64 got %d more", len(more))
		}
	})
}

func TestWorkWaitsForRoomAndStopsWaitingWithItsClient(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := budget.New(300)
		share := b.For(address(1))
		first := fill(t, share, 100)[0]

		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := share.Take(ctx, 50); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v, want the context's error", err)
		}
		time.AfterFunc(time.Second, func() { first.Shrink(40) })
		second, err := share.Take(t.Context(), 50)
		if err != nil || b.Used() != 90 {
			t.Fatalf("got %v with %d used, want 90", err, b.Used())
		}
		first.Release()
		first.Release()
		second.Release()
		if b.Used() != 0 {
			t.Errorf("%d bytes are still held", b.Used())
		}
	})
}
