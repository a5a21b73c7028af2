"""A table as stored: Arrow IPC of the columns and the line numbers, with the rest as JSON in the schema."""

import orjson
import pyarrow as pa

import lsq_core as lsq
from lsq_ui.uploads.options import from_stored


def pack(table: lsq.Table) -> pa.Buffer:
    account = {name: value for name, value in vars(table).items() if name not in ("frame", "lines")}
    columns = pa.Table.from_pandas(table.frame, preserve_index=False).append_column("", pa.array(table.lines))
    columns = columns.replace_schema_metadata(
        {"account": orjson.dumps(account, option=orjson.OPT_SERIALIZE_NUMPY)}
    )
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, columns.schema) as writer:
        writer.write_table(columns)
    return sink.getvalue()


def unpack(packed: bytes) -> lsq.Table:
    columns = pa.ipc.open_stream(packed).read_all()
    account = orjson.loads(columns.schema.metadata[b"account"])
    account["assumed"] = from_stored(account["assumed"])
    return lsq.Table(columns.drop_columns("").to_pandas(split_blocks=True), columns[""].to_numpy(), **account)
