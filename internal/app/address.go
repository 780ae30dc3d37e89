package app

import (
	"context"
	"net"
	"strconv"
	"strings"

	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/wording"
)

const playURL store.Setting = "play_url"

// rememberAddress is for slips that are made on the host. If it fails, they ask for the address.
func (h *Hub) rememberAddress() {
	if h.Address.Host != "" {
		_ = h.Store.Set(store.PublicAddress, net.JoinHostPort(h.Address.Host, strconv.Itoa(h.Address.Port)))
		_ = h.Store.Set(playURL, h.Address.Play)
	}
}

// PublicAddress returns where people connect: to this server or, on the host's
// command line, to the one that started last. It is zero if none ever has.
func (h *Hub) PublicAddress(ctx context.Context) (wording.Address, error) {
	if h.Address.Host != "" {
		return h.Address, nil
	}
	stored, err := h.Store.Setting(ctx, store.PublicAddress)
	if err != nil || stored == "" {
		return wording.Address{}, err
	}
	address, err := wording.ParseAddress(stored)
	if err != nil {
		return address, err
	}
	address.Play, err = h.Store.Setting(ctx, playURL)
	return address, err
}

// HowToJoin returns the sentences that tell others how to come to a match.
func (h *Hub) HowToJoin(m rules.Match) []string {
	lines := h.Address.HowToJoin(m.Code)
	if h.Config.WebURL != "" && m.Class == 0 && !h.Config.MembersOnly {
		lines = append(lines, "Standings: "+strings.TrimSuffix(h.Config.WebURL, "/")+"/match/"+m.Code.String())
	}
	return lines
}
