"""A help desk on the official Python SDK. It declares no hints, and the SDK wraps its results as {"result": ...}."""

import json
import secrets
import sys
import time
import uuid
from datetime import datetime, timedelta, timezone
from pathlib import Path

from mcp.server.fastmcp import FastMCP

server = FastMCP("desk", log_level="ERROR")
OWNERS = ["3f2b8c1e-5d47-4a90-b6e3-91c0d7a4f852", "a81d64f0-2c9b-4e15-8f73-6b5e0c2d9a47"]
tickets = [
    {"number": 1, "title": "Printer jams", "owner": OWNERS[0], "opened": "2024-03-11T10:00:00+00:00"},
    {"number": 2, "title": "Loom 7 jams", "owner": OWNERS[1], "opened": "2024-03-12T11:30:00+00:00"},
    {"number": 3, "title": "Roof leaks", "owner": OWNERS[0], "opened": "2024-03-14T16:45:00+00:00"},
]


def now():
    return datetime.now(timezone.utc)


def timed_work():
    start = time.perf_counter()
    sum(range(200_000))
    return (time.perf_counter() - start) * 1000


@server.tool()
def queue_report() -> str:
    """The open tickets, as Markdown."""
    rows = "\n".join(f"- #{ticket['number']} {ticket['title']}" for ticket in tickets)
    footer = f"_{len(tickets)} tickets, generated in {timed_work():.0f} ms (request req_{secrets.token_hex(3)})_"
    return f"# Queue\n\n{rows}\n\nReply timeout: 30s\n{footer}"


@server.tool()
def search(query: str) -> str:
    """The tickets whose title holds the query, as JSON."""
    hits = [ticket for ticket in tickets if query in ticket["title"]]
    trace = f"tr_{secrets.token_hex(3)}"
    return json.dumps({"traceId": trace, "total": len(hits), "tookMs": round(timed_work(), 2), "hits": hits})


@server.tool()
def list_labels() -> str:
    """The labels in use. A set's order differs from one process to the next."""
    labels = {"printer", "loom", "roof", "urgent", "parts", "safety", "depot", "night", "billing"}
    return json.dumps({"labels": list(labels), "count": len(labels)})


@server.tool()
def total_hours() -> float:
    """The hours booked. They are added in a set's order, so the last digits vary."""
    total = 0.0
    for entry in {f"entry {n}" for n in range(1, 20_000)}:
        total += int(entry.split()[1]) % 97 / 7000
    return total


@server.tool()
def get_ticket(number: int) -> str:
    """One ticket, as JSON."""
    if not 1 <= number <= len(tickets):
        raise ValueError(f"No ticket {number} among {len(tickets)} (incident {uuid.uuid4()})")
    return json.dumps({**tickets[number - 1], "readAt": int(time.time())}, indent=2)


@server.tool()
def open_ticket(title: str) -> str:
    """Opens a ticket."""
    key = f"tk_{secrets.token_hex(3)}"
    tickets.append({"number": len(tickets) + 1, "title": title, "owner": OWNERS[1], "opened": now().isoformat()})
    return f"Created ticket **{key}** as number {len(tickets)}, for {OWNERS[1]}.\nFollow it at desk://tickets/{key}"


@server.tool()
def issue_pass(days: int) -> str:
    """Issues a visitor's pass."""
    issued = now()
    times = {"issuedAt": issued.isoformat(), "validUntil": (issued + timedelta(days=days)).isoformat()}
    return json.dumps({"pass": str(uuid.uuid4()), "visit": str(uuid.uuid4()), "host": OWNERS[0], **times, "doors": [1, 4]})


@server.tool()
def export_tickets() -> str:
    """Writes the tickets to a file."""
    path = Path(sys.argv[1]) / f"tickets-{now():%Y%m%d-%H%M%S}.json"
    path.write_text(json.dumps(tickets))
    return f"Wrote {len(tickets)} tickets to {path} ({path.stat().st_size} bytes)"


server.run()
