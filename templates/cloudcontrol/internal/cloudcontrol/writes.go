package cloudcontrol

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/middleware"
	sdk "github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol/types"
)

// progress is a progress event, as a job in the form that the engine follows.
type progress struct {
	Status     string `json:"status"`
	Identifier string `json:"identifier,omitempty"`
	Code       string `json:"code,omitempty"`
	Error      string `json:"error,omitempty"`
}

func (t *transport) create(ctx context.Context, c call) (answer, error) {
	out, err := t.client.CreateResource(ctx, &sdk.CreateResourceInput{
		TypeName: &c.typeName, DesiredState: &c.body, ClientToken: c.token(),
	})
	if err != nil {
		return answer{}, err
	}
	answeredAt, _ := middleware.GetServerTime(out.ResultMetadata)
	return jobOf(out.ProgressEvent, answeredAt), nil
}

func (t *transport) update(ctx context.Context, c call) (answer, error) {
	out, err := t.client.UpdateResource(ctx, &sdk.UpdateResourceInput{
		TypeName: &c.typeName, Identifier: &c.identifier, PatchDocument: &c.body, ClientToken: c.token(),
	})
	if err != nil {
		return answer{}, err
	}
	answeredAt, _ := middleware.GetServerTime(out.ResultMetadata)
	return jobOf(out.ProgressEvent, answeredAt), nil
}

func (t *transport) delete(ctx context.Context, c call) (answer, error) {
	out, err := t.client.DeleteResource(ctx, &sdk.DeleteResourceInput{
		TypeName: &c.typeName, Identifier: &c.identifier, ClientToken: c.token(),
	})
	if err != nil {
		return answer{}, err
	}
	answeredAt, _ := middleware.GetServerTime(out.ResultMetadata)
	return jobOf(out.ProgressEvent, answeredAt), nil
}

func (t *transport) poll(ctx context.Context, requestToken string) (answer, error) {
	out, err := t.client.GetResourceRequestStatus(ctx, &sdk.GetResourceRequestStatusInput{RequestToken: &requestToken})
	if err != nil {
		return answer{}, err
	}
	answeredAt, _ := middleware.GetServerTime(out.ResultMetadata)
	return jobOf(out.ProgressEvent, answeredAt), nil
}

// token is nil for a hook's own call that has none, so that the SDK makes one.
func (c call) token() *string {
	if c.clientToken == "" {
		return nil
	}
	return &c.clientToken
}

// jobOf takes the time on AWS's clock, which is zero if the response did not give it.
func jobOf(event *types.ProgressEvent, answeredAt time.Time) answer {
	if event == nil {
		return malformed("it has no ProgressEvent")
	}
	job := progress{Status: "pending", Identifier: aws.ToString(event.Identifier), Code: string(event.ErrorCode)}
	isDeletedAlready := event.Operation == types.OperationDelete && event.ErrorCode == types.HandlerErrorCodeNotFound
	switch {
	case event.OperationStatus == types.OperationStatusSuccess, isDeletedAlready:
		job.Status = "succeeded"
	case event.OperationStatus == types.OperationStatusFailed:
		job.Status = "failed"
		job.Error = strings.TrimPrefix(job.Code+": "+aws.ToString(event.StatusMessage), ": ") + adviceFor(job.Code)
	case event.OperationStatus == types.OperationStatusCancelComplete:
		job.Status, job.Error = "cancelled", aws.ToString(event.StatusMessage)
	}

	header := http.Header{}
	header.Set("Operation-Location", "/"+requests+"/"+url.PathEscape(aws.ToString(event.RequestToken)))
	if event.RetryAfter != nil {
		header.Set("Retry-After", event.RetryAfter.Format(time.RFC3339Nano))
	}
	if !answeredAt.IsZero() {
		header.Set("Date", answeredAt.UTC().Format(http.TimeFormat))
	}
	return answer{status: http.StatusOK, header: header, body: job}
}
