package play

import (
	"context"
	"net"
	"strconv"

	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/wording"
)

// rememberAddress is for slips that are made on the host. If it fails, they ask for the address.
func (h *Hub) rememberAddress() {
	if h.Address.Host != "" {
		_ = h.store.Set(store.PublicAddress, net.JoinHostPort(h.Address.Host, strconv.Itoa(h.Address.Port)))
	}
}

// PublicAddress returns where people connect: to this server or, on the host's
// command line, to the one that started last. It is zero if none ever has.
func (h *Hub) PublicAddress(ctx context.Context) (wording.Address, error) {
	if h.Address.Host != "" {
		return h.Address, nil
	}
	stored, err := h.store.Setting(ctx, store.PublicAddress)
	if err != nil || stored == "" {
		return wording.Address{}, err
	}
	return wording.ParseAddress(stored)
}
