package plugin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	"providergen.invalid/terraform/internal/engine"
	"providergen.invalid/terraform/internal/value"
)

// resource is one type of resource, or a function.
type resource struct {
	engine.Resource
	root prop
}

// Check also marks the sensitive inputs as secret, which the SDKs do only at the top.
func (s *server) Check(_ context.Context, req *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	var in unmarshaler
	inputs := in.object(req.News)
	r, err := s.resource(req.Urn, req.Type)
	if err = errors.Join(err, in.err); err != nil {
		return nil, err
	}
	_, failures := r.root.config(inputs)
	return &rpc.CheckResponse{Inputs: toProto(r.root.concealed(revealed(inputs), inputs, nil)), Failures: failures}, nil
}

func (s *server) Create(ctx context.Context, req *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	var in unmarshaler
	inputs := in.object(req.Properties)
	r, err := s.resource(req.Urn, req.Type)
	if err = errors.Join(err, in.err); err != nil {
		return nil, err
	}
	config, _ := r.root.config(inputs)
	planned := r.Propose(config, nil, engine.Memory{})
	if req.Preview {
		return &rpc.CreateResponse{Properties: toProto(r.outputs(planned, inputs))}, nil
	}
	ctx, cancel := s.deadline(ctx, r, "create", req.Timeout)
	defer cancel()
	result, err := s.connected(inputs).Create(ctx, r.Resource, planned, config)
	s.warn(req.Urn, result.Warnings)
	if result.State == nil {
		return nil, r.failed("create", err)
	}
	created := stored{Stamp: s.operation.Load().add(r, result.State, claim{}), IsPartial: err != nil}
	id, outputs := r.save(created.after(result), inputs)
	if err != nil {
		return nil, partial(r.failed("create", err), id, outputs, req.Properties)
	}
	return &rpc.CreateResponse{Id: id, Properties: toProto(outputs)}, nil
}

// Read refreshes a resource, or imports one of which Pulumi has only the id.
func (s *server) Read(ctx context.Context, req *rpc.ReadRequest) (*rpc.ReadResponse, error) {
	var in unmarshaler
	inputs, outputs := in.object(req.Inputs), in.object(req.Properties)
	r, err := s.resource(req.Urn, req.Type)
	if err = errors.Join(err, in.err); err != nil {
		return nil, err
	}
	isImport := !slices.ContainsFunc(inside(outputs), value.IsSet)
	prior := r.open(req.Id, outputs, inputs)
	if isImport {
		identity, err := r.Import(req.Id)
		if err != nil {
			return nil, r.failed("import", err)
		}
		prior = stored{state: identity.State, Memory: identity.Memory}
	}
	ctx, cancel := s.deadline(ctx, r, "read", req.Timeout)
	defer cancel()
	result, err := s.connected(inputs, outputs).Read(ctx, r.Resource, prior.state, prior.Memory)
	s.warn(req.Urn, append(prior.warnings(), result.Warnings...))
	if errors.Is(err, engine.ErrGone) {
		return &rpc.ReadResponse{}, nil
	} else if err != nil {
		return nil, r.failed("read", err)
	}
	if isImport {
		prior.Stamp = s.operation.Load().add(r, result.State, claim{urn: req.Urn, readID: req.Id})
	}
	id, current := r.save(prior.after(result), withSecretsOf(inputs, secretsIn(outputs)))
	resp := &rpc.ReadResponse{Id: id, Properties: toProto(current)}
	if isImport {
		resp.Inputs = toProto(r.imported(result.State))
	} else {
		// A default that drifts must not become an input, or the program would seem to remove it.
		config, _ := r.root.config(inputs)
		before, now := r.managed(prior, config, inputs), r.managed(prior.after(result), config, inputs)
		resp.Inputs = toProto(r.refreshed(inputs, before, now))
	}
	return resp, nil
}

func (s *server) Update(ctx context.Context, req *rpc.UpdateRequest) (*rpc.UpdateResponse, error) {
	var in unmarshaler
	inputs, oldInputs, olds := in.object(req.News), in.object(req.OldInputs), in.object(req.Olds)
	r, err := s.resource(req.Urn, req.Type)
	if err = errors.Join(err, in.err); err != nil {
		return nil, err
	}
	prior := r.open(req.Id, olds, oldInputs)
	config, err := r.wanted(inputs, prior, oldInputs, req.IgnoreChanges)
	if err != nil {
		return nil, err
	}
	managed := r.managed(prior, config, oldInputs)
	dropsDefaults := !value.Equal(managed, prior.state)
	prior.state = managed
	plan, planned := r.Plan(config, prior.state, prior.Memory), r.Propose(config, prior.state, prior.Memory)
	if warning := r.ImportedValuesWarning(); dropsDefaults && !slices.Contains(plan.Warnings, warning) {
		plan.Warnings = append(plan.Warnings, warning)
	}
	s.warn(req.Urn, append(prior.warnings(), plan.Warnings...))
	if len(plan.Errors) > 0 {
		return nil, errors.New(strings.Join(each(plan.Errors, message), "\n"))
	}
	if req.Preview {
		return &rpc.UpdateResponse{Properties: toProto(r.outputs(planned, inputs, oldInputs))}, nil
	}
	ctx, cancel := s.deadline(ctx, r, "update", req.Timeout)
	defer cancel()
	var result engine.Result
	if connection := s.connected(inputs, oldInputs, olds); prior.IsPartial {
		result, err = connection.Resume(ctx, r.Resource, planned, config, prior.state, prior.Memory)
	} else {
		result, err = connection.Update(ctx, r.Resource, planned, config, prior.state, prior.Memory)
	}
	s.warn(req.Urn, result.Warnings)
	if err == nil {
		prior.IsPartial = false
		_, outputs := r.save(prior.after(result), inputs, oldInputs)
		return &rpc.UpdateResponse{Properties: toProto(outputs)}, nil
	}
	if value.Equal(result.State, prior.state) {
		return nil, r.failed("update", err)
	}
	_, outputs := r.save(prior.after(result), withSecretsOf(inputs, oldInputs))
	return nil, partial(r.failed("update", err), req.Id, outputs, req.OldInputs)
}

func (s *server) Delete(ctx context.Context, req *rpc.DeleteRequest) (*emptypb.Empty, error) {
	var in unmarshaler
	outputs := in.object(req.Properties)
	r, err := s.resource(req.Urn, req.Type)
	if err = errors.Join(err, in.err); err != nil {
		return nil, err
	}
	ctx, cancel := s.deadline(ctx, r, "delete", req.Timeout)
	defer cancel()
	prior := r.open(req.Id, outputs, nil)
	if s.operation.Load().isTakenOver(r, prior, req.Urn, req.Id) {
		s.log(rpc.LogSeverity_WARNING, req.Urn, "The object was not deleted, because it is the same one that "+
			"the program creates, imports or reads by another entry. Only its old entry has left the stack.")
		return &emptypb.Empty{}, nil
	}
	result, err := s.connected(outputs).Delete(ctx, r.Resource, prior.state, prior.Memory)
	s.warn(req.Urn, result.Warnings)
	return &emptypb.Empty{}, r.failed("delete", err)
}

// Invoke reads a data source.
func (s *server) Invoke(ctx context.Context, req *rpc.InvokeRequest) (*rpc.InvokeResponse, error) {
	var in unmarshaler
	args := in.object(req.Args)
	r, err := s.function(req.Tok)
	if err = errors.Join(err, in.err); err != nil {
		return nil, err
	}
	c := checker{keepsDefaults: true}
	config := c.convert(r.root, revealed(args), keyPath(nil))
	if c.failures != nil || !value.IsKnown(config) {
		return &rpc.InvokeResponse{Failures: c.failures}, nil
	}
	ctx, cancel := s.deadline(ctx, r, "", 0)
	defer cancel()
	result, err := s.connected(args).LookUp(ctx, r.Resource, config)
	if s.warn("", result.Warnings); err != nil {
		return nil, r.failed("read", err)
	}
	return &rpc.InvokeResponse{Return: toProto(r.outputs(result.State, args))}, nil
}

func (r resource) failed(verb string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot %s %s: %w", verb, r.Name, err)
}

// partial is the error with which Pulumi saves the resource, and updates it in the next run.
func partial(cause error, id string, outputs any, inputs *structpb.Struct) error {
	detail := &rpc.ErrorResourceInitFailed{
		Id: id, Properties: toProto(outputs), Inputs: inputs, Reasons: []string{cause.Error()},
	}
	detailed, err := status.New(codes.Unknown, cause.Error()).WithDetails(detail)
	if err != nil {
		return errors.Join(cause, err)
	}
	return detailed.Err()
}

func (s stored) warnings() []engine.Diagnostic {
	if len(s.lost) == 0 {
		return nil
	}
	detail := fmt.Sprintf("The type of %s has changed, and the old value cannot be converted.",
		strings.Join(slices.Compact(s.lost), " and "))
	return []engine.Diagnostic{{Summary: "Stored values do not fit the schema", Detail: detail}}
}
