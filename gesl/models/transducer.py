from gesl.models.schema import Schema

TRANSDUCER_SCHEMAS: tuple[Schema, ...] = ()
