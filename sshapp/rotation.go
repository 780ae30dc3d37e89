package sshapp

import (
	"bytes"
	"context"
	"crypto/rand"
	"sync/atomic"
	"time"

	"charm.land/ssh"
	gossh "golang.org/x/crypto/ssh"
)

// OpenSSH's extension for learning host keys: the server lists them, and the
// client asks for proof of those that are new to it.
const (
	announceRequest = "hostkeys-00@openssh.com"
	proveRequest    = "hostkeys-prove-00@openssh.com"
)

const (
	// proofPatience is how long a quick command waits for a proof to be sent.
	proofPatience = 300 * time.Millisecond
	// askPatience is how long it waits to learn whether one is wanted. OpenSSH
	// asks before it sends the command, but another goroutine takes the request.
	askPatience = 10 * time.Millisecond
)

// A proof is asked for at most once on a connection.
type proof struct {
	asked atomic.Bool
	sent  chan struct{}
}

// A blob is a string on the wire, and whatever follows it.
type blob struct {
	Data []byte
	Rest []byte `ssh:"rest"`
}

// announce lists the host keys. A lone key is listed too, which tells the client
// to forget a retired one.
func (c *conn) announce(sshConn *gossh.ServerConn) {
	var payload []byte
	for _, key := range c.keys.announced {
		payload = append(payload, gossh.Marshal(blob{Data: key.PublicKey().Marshal()})...)
	}
	_, _, _ = sshConn.SendRequest(announceRequest, false, payload) // if it has gone, the channel fails next
}

// awaitProof keeps a session open while its client may be waiting for a proof.
// OpenSSH leaves when the session ends, with or without the keys that it asked about.
func (c *conn) awaitProof(ctx context.Context, began time.Time) {
	if len(c.keys.announced) == 1 {
		return
	}
	time.Sleep(time.Until(began.Add(askPatience)))
	if !c.keys.rotating && !c.proof.asked.Load() {
		return
	}
	select {
	case <-c.proof.sent:
	case <-time.After(time.Until(began.Add(proofPatience))):
	case <-ctx.Done():
	}
}

// globalRequest refuses everything, such as port forwarding, but a proof.
func globalRequest(ctx ssh.Context, _ *ssh.Server, req *gossh.Request) (bool, []byte) {
	c := connOf(ctx)
	defer c.survive()
	c.chargeRequest(req)
	if req.Type != proveRequest || c.proof.asked.Swap(true) {
		return false, nil
	}
	signatures := c.prove(ctx.Value(ssh.ContextKeyConn).(*gossh.ServerConn), req.Payload)
	_ = req.Reply(signatures != nil, signatures)
	req.WantReply = false // so that wish does not answer again
	close(c.proof.sent)
	return false, nil
}

// prove signs this session's ID with each key asked for. It returns nil unless
// they are all ours.
func (c *conn) prove(sshConn *gossh.ServerConn, wanted []byte) (signatures []byte) {
	for range c.keys.announced {
		var key blob
		if gossh.Unmarshal(wanted, &key) != nil {
			return nil
		}
		signature := c.sign(sshConn, key.Data)
		if signature == nil {
			return nil
		}
		signatures = append(signatures, gossh.Marshal(blob{Data: gossh.Marshal(signature)})...)
		wanted = key.Rest
		if len(wanted) == 0 {
			return signatures
		}
	}
	return nil
}

func (c *conn) sign(sshConn *gossh.ServerConn, public []byte) *gossh.Signature {
	message := gossh.Marshal(struct {
		Request      string
		Session, Key []byte
	}{proveRequest, sshConn.SessionID(), public})
	for _, key := range c.keys.announced {
		if !bytes.Equal(key.PublicKey().Marshal(), public) {
			continue
		}
		// A key that cannot sign gives nil, and so a refusal.
		rsa, ok := key.(gossh.AlgorithmSigner)
		if !ok || key.PublicKey().Type() != gossh.KeyAlgoRSA {
			signature, _ := key.Sign(rand.Reader, message)
			return signature
		}
		// If the handshake used RSA, the client expects the same hash.
		algorithm := gossh.KeyAlgoRSASHA512
		agreed, ok := sshConn.Conn.(gossh.AlgorithmsConnMetadata)
		if ok && agreed.Algorithms().HostKey == gossh.KeyAlgoRSASHA256 {
			algorithm = gossh.KeyAlgoRSASHA256
		}
		signature, _ := rsa.SignWithAlgorithm(rand.Reader, message, algorithm)
		return signature
	}
	return nil
}
