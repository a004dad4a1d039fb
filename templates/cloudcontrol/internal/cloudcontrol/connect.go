// Package cloudcontrol carries the engine's calls to AWS Cloud Control.
//
// It is an http.RoundTripper that takes a request such as GET /AWS::S3::Bucket/logs, makes the one call that
// stands for it, and answers as a REST API would. Waiting, paging and repeating are left to the engine.
package cloudcontrol

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/middleware"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	sdk "github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
	"github.com/aws/aws-sdk-go-v2/service/sts"
)

// Connect makes no call. Whatever the provider's settings leave open, the SDK takes from its usual places.
func Connect(settings map[string]string, userAgent string) (http.RoundTripper, error) {
	endpoint := strings.TrimSpace(settings["endpoint"])
	if endpoint != "" && !isURL(endpoint) {
		return nil, errors.New("the endpoint must be a URL that starts with https:// or http://")
	}
	account, err := loadConfig(settings)
	if err != nil {
		return nil, err
	}
	client := sdk.NewFromConfig(account, func(options *sdk.Options) {
		options.Retryer, options.RetryMaxAttempts = aws.NopRetryer{}, 0
		name, version, _ := strings.Cut(userAgent, "/")
		options.APIOptions = append(options.APIOptions, middleware.AddUserAgentKeyValue(name, version))
		if endpoint != "" {
			options.BaseEndpoint = &endpoint
		}
	})
	return &transport{client: client, credentials: account.Credentials}, nil
}

func isURL(text string) bool {
	parsed, err := url.Parse(text)
	return err == nil && parsed.Host != "" && (parsed.Scheme == "http" || parsed.Scheme == "https")
}

func loadConfig(settings map[string]string) (aws.Config, error) {
	options := []func(*config.LoadOptions) error{
		config.WithRegion(settings["region"]),
		config.WithSharedConfigProfile(settings["profile"]),
	}
	key, secret, token := settings["access_key"], settings["secret_key"], settings["token"]
	switch {
	case key != "" && secret != "":
		static := credentials.NewStaticCredentialsProvider(key, secret, token)
		options = append(options, config.WithCredentialsProvider(static))
	case key+secret+token != "":
		// To fall back on the environment would act in some other account.
		return aws.Config{}, errors.New("the provider's access_key and secret_key go together, and token needs both")
	}
	account, err := config.LoadDefaultConfig(context.Background(), options...)
	if err != nil {
		return account, fmt.Errorf("cannot load the AWS configuration: %w", err)
	}
	if account.Region == "" {
		return account, errors.New("no AWS region is set. Set the provider's region, or AWS_REGION")
	}
	if role := settings["assume_role_arn"]; role != "" {
		account.Credentials = aws.NewCredentialsCache(stscreds.NewAssumeRoleProvider(sts.NewFromConfig(account), role))
	}
	return account, nil
}
