import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { denial } from "../api/client";
import { token } from "../api/token";
import { signIn } from "../state/session";
import { useAction } from "../ui/action";
import { useTitle } from "../ui/hooks";

export function SignIn(): VNode {
  useTitle("Sign in");
  const [typed, setTyped] = useState("");
  const [lasting, setLasting] = useState(false);
  const attempt = useAction();
  // Without a token, a denial only says that one is needed.
  const fault = attempt.fault ?? (token.value && !typed ? denial.value : undefined);
  const submit = (event: Event): void => {
    event.preventDefault();
    void attempt.perform(() => signIn(typed.trim(), lasting));
  };
  return (
    <form class="card form sign-in" onSubmit={submit}>
      <h1>Sign in</h1>
      <p class="muted">
        This server needs a token. An admin's can act, an owner's can act for its own buyers, and a viewer's can watch.
      </p>
      <label>
        Token
        <input
          type="password"
          name="token"
          required
          autocomplete="current-password"
          onInput={(e) => setTyped(e.currentTarget.value)}
        />
      </label>
      <label class="check">
        <input type="checkbox" onChange={(e) => setLasting(e.currentTarget.checked)} /> Stay signed in on this browser
      </label>
      {fault && (
        <p class="notice bad cause" role="alert">
          {fault}
        </p>
      )}
      <button type="submit" class="button primary large" aria-disabled={attempt.busy}>
        Sign in
      </button>
      <p class="muted small">To make one, run this in the workspace:</p>
      <pre>agora-server token create --role admin</pre>
    </form>
  );
}
