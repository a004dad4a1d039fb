package plugin

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/signal"
	"syscall"
	"time"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/credentials/insecure"

	"providergen.invalid/terraform/internal/engine"
)

// The limit that Pulumi has on its side.
const maxMessageBytes = 400 << 20

// Serve prints its port, and serves until it is interrupted or the CLI that started it has gone.
// The last of the arguments is that CLI's address.
func (p Plugin) Serve(arguments []string) error {
	s, err := p.server()
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if len(arguments) > 0 {
		address := arguments[len(arguments)-1]
		if _, _, err := net.SplitHostPort(address); err != nil {
			return fmt.Errorf("this is version %s of a Pulumi plugin. "+
				"Put it on PATH, and the Pulumi CLI starts it", p.Version)
		}
		if err := s.dial(address); err != nil {
			return err
		}
		go whenLost(ctx, s.host.Load(), stop)
	}
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return err
	}
	serving := grpc.NewServer(grpc.MaxRecvMsgSize(maxMessageBytes))
	rpc.RegisterResourceProviderServer(serving, s)
	context.AfterFunc(ctx, func() {
		s.operation.Load().cancel()
		serving.GracefulStop()
	})
	fmt.Println(listener.Addr().(*net.TCPAddr).Port)
	return serving.Serve(listener)
}

func (s *server) dial(address string) error {
	host, err := grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	s.host.Store(host)
	return err
}

// whenLost calls back once a host that has answered can no longer be reached.
func whenLost(ctx context.Context, host *grpc.ClientConn, then func()) {
	for wasReached := false; ; {
		host.Connect()
		state := host.GetState()
		wasReached = wasReached || state == connectivity.Ready
		if wasReached && state == connectivity.TransientFailure {
			then()
		}
		if !host.WaitForStateChange(ctx, state) {
			return
		}
	}
}

func (s *server) warn(urn string, warnings []engine.Diagnostic) {
	for _, warning := range warnings {
		s.log(rpc.LogSeverity_WARNING, urn, message(warning))
	}
}

func message(d engine.Diagnostic) string {
	return d.Summary + ". " + d.Detail
}

// log never fails a step, which may have changed the API by now.
func (s *server) log(severity rpc.LogSeverity, urn, text string) {
	if host := s.host.Load(); host != nil {
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		_, _ = rpc.NewEngineClient(host).Log(ctx, &rpc.LogRequest{Severity: severity, Urn: urn, Message: text})
	}
}
