from sentplan.v1 import corpus_pb2 as _corpus_pb2
from sentplan.v1 import correction_pb2 as _correction_pb2
from sentplan.v1 import entity_pb2 as _entity_pb2
from sentplan.v1 import evaluation_pb2 as _evaluation_pb2
from sentplan.v1 import example_pb2 as _example_pb2
from sentplan.v1 import explanation_pb2 as _explanation_pb2
from sentplan.v1 import gap_pb2 as _gap_pb2
from sentplan.v1 import generation_pb2 as _generation_pb2
from sentplan.v1 import model_pb2 as _model_pb2
from sentplan.v1 import report_pb2 as _report_pb2
from sentplan.v1 import review_pb2 as _review_pb2
from sentplan.v1 import rule_pb2 as _rule_pb2
from sentplan.v1 import rule_file_pb2 as _rule_file_pb2
from sentplan.v1 import table_pb2 as _table_pb2
from sentplan.v1 import training_pb2 as _training_pb2
from google.protobuf import descriptor as _descriptor
from typing import ClassVar as _ClassVar

DESCRIPTOR: _descriptor.FileDescriptor
