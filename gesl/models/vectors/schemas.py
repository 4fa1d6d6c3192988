from gesl.models.schema import Schema

VECTOR_SCHEMAS: tuple[Schema, ...] = ()
