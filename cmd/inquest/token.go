package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/spf13/cobra"

	"inquest/config"
	"inquest/daemon/api"
	"inquest/daemon/client"
	"inquest/daemon/query"
	"inquest/internal/accounts"
	"inquest/internal/model"
	"inquest/internal/render"
)

const (
	tokensPath = api.Prefix + "/tokens"
	tokenLife  = 90 * config.Day
)

func (a *app) tokenCommand() *cobra.Command {
	return groupCommand("token", "Create, list and revoke access tokens",
		a.tokenCreateCommand(),
		&cobra.Command{
			Use: "list", Short: "List the tokens, without their secrets", Args: cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error { return a.listTokens(cmd.Context()) },
		},
		&cobra.Command{
			Use: "revoke ID", Short: "Revoke a token", Args: cobra.ExactArgs(1),
			RunE: func(cmd *cobra.Command, args []string) error { return a.revokeToken(cmd.Context(), args[0]) },
		})
}

func (a *app) tokenCreateCommand() *cobra.Command {
	var request query.TokenRequest
	life := tokenLife
	cmd := &cobra.Command{
		Use:   "create USER",
		Short: "Issue a token for one user, and print its secret",
		Long: "Issue a token for one user, and print its secret, which is never shown again.\n\n" +
			"It allows whatever that user may do: on the web pages, in the API, and in $INQUEST_TOKEN.",
		Example: "  inquest token create alice --expires 30d --note laptop",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if request.User = args[0]; life != 0 {
				request.ExpiresAt = new(time.Now().Add(life.Std()))
			}
			return a.createToken(cmd.Context(), request)
		},
	}
	cmd.Flags().Var(&life, "expires", "how long it lasts; 0 is until it is revoked")
	cmd.Flags().StringVar(&request.Note, "note", "", "`TEXT` that says what it is for")
	return cmd
}

func (a *app) createToken(ctx context.Context, request query.TokenRequest) error {
	conn, err := a.connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	issued, err := client.Send[query.IssuedToken](ctx, conn.Client, http.MethodPost, tokensPath, nil, request)
	if err != nil {
		return err
	}
	if _, err := a.site.Accounts.ByName(ctx, issued.User); errors.Is(err, accounts.ErrUnknown) {
		fmt.Fprintf(a.stderr, "This host has no user %s. The token shows the jobs that are recorded under that name.\n", issued.User)
	}
	if a.flags.json {
		return printJSON(a.stdout, issued)
	}
	fmt.Fprintf(a.stderr, "Token %s for %s (expires: %s). Its secret is shown only this once:\n", issued.ID, issued.User, tokenExpiry(&issued.Token))
	_, err = fmt.Fprintln(a.stdout, issued.Secret)
	return err
}

func tokenExpiry(token *model.Token) string {
	switch {
	case token.ExpiresAt == nil:
		return "never"
	case token.Expired(time.Now()):
		return "expired"
	}
	return localTime(token.ExpiresAt)
}

func (a *app) listTokens(ctx context.Context) error {
	conn, err := a.connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	tokens, err := client.All[model.Token](ctx, conn.Client, tokensPath, nil)
	if err != nil {
		return err
	}
	if a.flags.json {
		return printJSON(a.stdout, tokens...)
	}
	var table clusterTable
	table.Columns = []render.Column{{Title: "ID"}, {Title: "USER"}, {Title: "CREATED"}, {Title: "BY"}, {Title: "EXPIRES"}, {Title: "NOTE"}}
	for _, token := range tokens {
		table.add("", token.ID, token.User, localTime(&token.CreatedAt), token.By, tokenExpiry(&token), token.Note)
	}
	return table.write(a.stdout, "There are no tokens.")
}

func (a *app) revokeToken(ctx context.Context, id string) error {
	conn, err := a.connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	token, err := client.Send[model.Token](ctx, conn.Client, http.MethodDelete, tokensPath+"/"+url.PathEscape(id), nil, struct{}{})
	if err != nil {
		return err
	}
	if a.flags.json {
		return printJSON(a.stdout, token)
	}
	_, err = fmt.Fprintf(a.stdout, "Revoked token %s of %s.\n", token.ID, token.User)
	return err
}
