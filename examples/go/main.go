// Builds a ConfigMap with the given name, and asks kubeverdict whether it could be created.
//
//	buf generate
//	go run . 127.0.0.1:50051 My_Settings
package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	corev1 "example.com/kubeverdict-client/gen/kubeverdict/core/v1"
	metav1 "example.com/kubeverdict-client/gen/kubeverdict/meta/v1"
	api "example.com/kubeverdict-client/gen/kubeverdict/v1"
)

func validate(address, name string) (*api.Verdict, error) {
	connection, err := grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		return nil, err
	}
	defer connection.Close()
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()

	object := &corev1.ConfigMap{Metadata: &metav1.ObjectMeta{Name: name}, Data: map[string]string{"mode": "fast"}}
	response, err := api.NewValidationServiceClient(connection).Validate(ctx, &api.ValidateRequest{
		Resource: &api.Resource{Object: &api.Resource_ConfigMap{ConfigMap: object}},
	})
	return response.GetVerdict(), err
}

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "arguments: ADDRESS NAME")
		os.Exit(2)
	}
	verdict, err := validate(os.Args[1], os.Args[2])
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	for _, fault := range verdict.Errors {
		fmt.Printf("%s: %s\n", fault.Field, fault.Detail)
	}
	if verdict.Outcome != api.Outcome_OUTCOME_VALID {
		os.Exit(1)
	}
}
