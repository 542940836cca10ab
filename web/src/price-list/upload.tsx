import { Upload } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { PriceListPreview } from "../api/types";
import { useResource } from "../state/resource";
import { agentLink, go, link } from "../state/route";
import { mayAdminister } from "../state/session";
import type { Snapshot } from "../state/snapshot";
import { sleep } from "../state/timing";
import { useAction } from "../ui/action";
import { Pending } from "../ui/basics";
import { count } from "../ui/format";
import { useTitle } from "../ui/hooks";
import { type Chosen, mostMebibytes, preview, type Reading, readFile, save } from "./calls";
import { Columns } from "./columns";
import { Lines, Remarks } from "./preview";

/** Each preview sends the file, so one waits for a pause in the typing. */
const typingMillis = 250;

export function UploadLink({ agora }: { agora: string }): VNode | null {
  if (!mayAdminister.value) return null;
  return (
    <a class="button quiet" href={link("agoras", agora, "price-list")}>
      <Upload /> Upload a price list
    </a>
  );
}

/** Makes a seller's name of a file's, as "acme 2025" of "acme.2025.csv". */
function nameFrom(fileName: string): string {
  const words = fileName.replace(/\.\w+$/, "").replace(/[^\p{L}\p{M}\p{N}_-]+/gu, " ");
  return [...words.trim()].slice(0, 40).join("").trim();
}

export function PriceListUpload({ view }: { view: Snapshot }): VNode {
  const { id: agora, title } = view.agora;
  useTitle("Upload a price list", title);
  const [file, setFile] = useState<Chosen>();
  const [typedName, setTypedName] = useState<string>();
  const [how, setHow] = useState<Reading>({ columns: {} });
  const opening = useAction();
  const name = typedName ?? nameFrom(file?.name ?? "");
  const seller = name.trim();
  const read = useResource(
    async (signal) => {
      if (!file || !seller) return undefined;
      await sleep(typingMillis);
      return preview(agora, seller, file, how, signal);
    },
    [agora, seller, file, how],
    { keepPrevious: true },
  );
  if (!mayAdminister.value) return <Pending fault="Only an admin can upload a price list." />;

  const choose = (input: HTMLInputElement): void => {
    const picked = input.files?.[0];
    if (!picked) return;
    setFile(undefined);
    setHow({ columns: {} });
    void opening.perform(async () => setFile(await readFile(picked)));
  };
  const hosted = [...view.agents.values()].filter(({ role, remote }) => role === "seller" && !remote);
  const [fault, shown] = [opening.fault ?? read.fault, file && seller ? read.value : undefined];
  return (
    <div class="page narrow upload">
      <header class="page-head">
        <div>
          <a class="crumb" href={link("agoras", agora)}>
            {title}
          </a>
          <h1>Upload a price list</h1>
          <p class="muted">It becomes a seller's catalog. Nothing changes until you save.</p>
        </div>
      </header>
      <div class="card form">
        <div class="pair">
          <label>
            File
            <input
              type="file"
              accept=".csv,.tsv,.txt,.xlsx,.xlsm"
              // A browser reports no change if the same file is chosen again, as it is after a correction.
              onClick={({ currentTarget }) => {
                currentTarget.value = "";
              }}
              onChange={({ currentTarget }) => choose(currentTarget)}
            />
            <small>CSV, TSV, XLSX or a Shopify product export, up to {mostMebibytes} MiB.</small>
          </label>
          <label>
            Seller
            <input
              name="seller"
              list="hosted-sellers"
              maxLength={64}
              autocomplete="off"
              value={name}
              onInput={({ currentTarget }) => setTypedName(currentTarget.value)}
            />
            <small>A new name, or a seller whose catalog is to be replaced.</small>
          </label>
          <datalist id="hosted-sellers">
            {hosted.slice(0, 500).map(({ id, name }) => (
              <option key={id} value={name} />
            ))}
          </datalist>
        </div>
        {fault && (
          <p class="notice bad cause" role="alert">
            {fault}
          </p>
        )}
        {file && !seller && <p class="notice warn">Name the seller to see what is read.</p>}
      </div>
      {file && seller && !shown && !fault && <Pending />}
      {file && shown && (
        <>
          <Columns preview={shown} how={how} change={setHow} />
          <Remarks preview={shown} />
          <Lines preview={shown} fileName={file.name} />
          <Saving view={view} preview={shown} stale={read.stale} act={() => save(agora, seller, file, how)} />
        </>
      )}
    </div>
  );
}

interface SavingProps {
  view: Snapshot;
  preview: PriceListPreview;
  /** Whether the preview is of earlier choices. */
  stale: boolean;
  act: () => ReturnType<typeof save>;
}

function Saving({ view, preview: { seller, replaces, hasFile, errors }, stale, act }: SavingProps): VNode {
  const { busy, fault, perform } = useAction();
  const [saved, setSaved] = useState<{ id: string; name: string }>();
  // Until the market's view has the seller, its page would say that there is none.
  const hasArrived = saved !== undefined && view.agents.has(saved.id);
  useEffect(() => {
    if (hasArrived) go(agentLink(view.agora.id, saved.name));
  }, [hasArrived]);
  const inert = stale || busy || Boolean(errors);
  return (
    <div class="card form">
      <p>
        {replaces === undefined
          ? `This adds the seller ${seller}.`
          : `This replaces the ${count(replaces, "line")} of ${seller}, which keeps its other settings. ` +
            "What it has sold still counts against its stock."}{" "}
        <span class="muted">
          The list is kept in the database{hasFile ? ", and from then on the seller's file is ignored." : "."}
        </span>
      </p>
      {fault && (
        <p class="notice bad cause" role="alert">
          {fault}
        </p>
      )}
      <div class="tools">
        <button
          type="button"
          class="button primary"
          aria-disabled={inert}
          onClick={() => inert || perform(async () => setSaved(await act()))}
        >
          <Upload /> {replaces === undefined ? "Add the seller" : "Replace the catalog"}
        </button>
      </div>
    </div>
  );
}
