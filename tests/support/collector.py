"""An OTLP receiver on loopback, which also takes Langfuse's scores."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from google.protobuf.json_format import MessageToDict
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest


class Collector(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.received = []
        self.is_awake = threading.Event()
        self.is_awake.set()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def spans(self, path):
        requests = [
            ExportTraceServiceRequest.FromString(body)
            for to, _, body in self.received
            if to == path
        ]
        return [
            span
            | {"attributes": {each["key"]: each["value"] for each in span.get("attributes", ())}}
            for request in map(MessageToDict, requests)
            for resource in request["resourceSpans"]
            for scope in resource["scopeSpans"]
            for span in scope["spans"]
        ]

    def scores(self):
        return [
            each
            for to, _, body in self.received
            if to.endswith("scores")
            for each in json.loads(body)
        ]

    def __exit__(self, *_):
        self.is_awake.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.received.append((self.path, self.headers, body))
        self.server.is_awake.wait()
        self.send_response(200)
        self.end_headers()
