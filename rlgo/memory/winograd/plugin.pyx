"""The kernel as a custom operator. ONNX Runtime loads this module's file as a library.

Its wheel has no C header, so the little that is needed of `onnxruntime_c_api.h` is declared here.
That interface is a table of functions, in which each keeps its place from release to release.
"""

from libc.stdint cimport int16_t, int64_t, uint32_t

from rlgo.memory.winograd.kernel cimport GROUP, MOST_CHANNELS, TERMS, Convolution, convolve

cdef enum:
    API_VERSION = 16
    FLOAT = 1
    INT16 = 5
    INVALID_ARGUMENT = 2

ctypedef void* Status  # NULL for success

cdef struct Api:
    Status (*create_status)(int code, const char* message) noexcept nogil
    void* places_1_to_25[25]
    Status (*create_domain)(const char* name, void** domain) noexcept nogil
    Status (*add_to_domain)(void* domain, const Operator* operator) noexcept nogil
    Status (*add_domain)(void* options, void* domain) noexcept nogil
    void* places_29_to_50[22]
    Status (*data)(void* value, void** data) noexcept nogil
    void* places_52_to_60[9]
    Status (*rank)(void* shape, size_t* rank) noexcept nogil
    Status (*dimensions)(void* shape, int64_t* dimensions, size_t count) noexcept nogil
    void* places_63_to_64[2]
    Status (*shape)(void* value, void** shape) noexcept nogil
    void* places_66_to_89[24]
    Status (*input)(void* context, size_t index, void** value) noexcept nogil
    Status (*output)(
        void* context, size_t index, const int64_t* dimensions, size_t rank, void** value
    ) noexcept nogil
    void* places_92_to_98[7]
    void (*release_shape)(void* shape) noexcept nogil

cdef struct ApiBase:
    const Api* (*api)(uint32_t version) noexcept nogil

cdef struct Operator:
    uint32_t version
    void* older_create
    const char* (*name)(void* operator) noexcept nogil
    const char* (*provider)(void* operator) noexcept nogil
    int (*input_type)(void* operator, size_t index) noexcept nogil
    size_t (*input_count)(void* operator) noexcept nogil
    int (*output_type)(void* operator, size_t index) noexcept nogil
    size_t (*output_count)(void* operator) noexcept nogil
    void* older_compute
    void (*destroy)(void* state) noexcept nogil
    int (*input_kind)(void* operator, size_t index) noexcept nogil
    int (*output_kind)(void* operator, size_t index) noexcept nogil
    int (*input_memory)(void* operator, size_t index) noexcept nogil
    void* for_variadic_operators[4]
    Status (*create)(void* operator, const Api* api, void* info, void** state) noexcept nogil
    Status (*compute)(void* state, void* context) noexcept nogil

cdef enum:
    SOURCE, WEIGHTS, SCALES, BIAS, ADDED, INPUT_COUNT

cdef struct Tensor:
    void* data
    int64_t shape[4]  # all 0 for a tensor of another rank

cdef const Api* api
cdef Operator operator
cdef void* domain  # shared by all sessions, and so never released


cdef public void* RegisterCustomOps(void* options, const void* base) noexcept nogil:
    global api, operator
    if not domain:
        api = (<const ApiBase*>base).api(API_VERSION)
        operator.version = API_VERSION
        operator.name, operator.provider = name, provider
        operator.input_type, operator.input_count = input_type, input_count
        operator.output_type, operator.output_count = output_type, output_count
        operator.input_kind = operator.output_kind = operator.input_memory = ordinary
        operator.create, operator.compute, operator.destroy = create, compute, destroy
        api.create_domain("rlgo", &domain)
        api.add_to_domain(domain, &operator)
    return api.add_domain(options, domain)


cdef Status compute(void* state, void* context) noexcept nogil:
    cdef Tensor given[INPUT_COUNT]
    cdef int i
    for i in range(INPUT_COUNT):
        read_input(context, i, &given[i])
    cdef int64_t count = given[SOURCE].shape[0], size = given[SOURCE].shape[1]
    cdef int64_t inputs = given[SOURCE].shape[3], outputs = given[BIAS].shape[3]
    cdef int64_t added_count = given[ADDED].shape[0], added_size = given[ADDED].shape[1]
    cdef int64_t pairs = (inputs + GROUP - 1) // GROUP * GROUP // 2
    # The graph comes from a user's file.
    if not (
        0 < inputs <= MOST_CHANNELS and inputs % (GROUP // 2) == 0
        and 0 < outputs <= MOST_CHANNELS and outputs % GROUP == 0
        and added_count in (1, count) and added_size in (1, size)
        and has_shape(&given[SOURCE], count, size, size, inputs)
        and has_shape(&given[WEIGHTS], outputs // GROUP, TERMS, pairs, 2 * GROUP)
        and has_shape(&given[SCALES], outputs // GROUP, TERMS, 1, GROUP)
        and has_shape(&given[BIAS], 1, 1, 1, outputs)
        and has_shape(&given[ADDED], added_count, added_size, added_size, outputs)
    ):
        return api.create_status(INVALID_ARGUMENT, "the convolution's shapes do not agree")

    cdef void* value
    cdef void* result
    cdef int64_t[4] shape = [count, size, size, outputs]
    cdef Status failure = api.output(context, 0, shape, 4, &value)
    if failure:
        return failure
    api.data(value, &result)
    cdef Convolution job = Convolution(
        count=count,
        size=size,
        inputs=inputs,
        outputs=outputs,
        source=<float*>given[SOURCE].data,
        weights=<int16_t*>given[WEIGHTS].data,
        scales=<float*>given[SCALES].data,
        bias=<float*>given[BIAS].data,
        added=<float*>given[ADDED].data,
        added_position_step=added_size * added_size * outputs if added_count > 1 else 0,
        added_point_step=outputs if added_size > 1 else 0,
        result=<float*>result,
    )
    convolve(&job)
    return NULL


cdef void read_input(void* context, int index, Tensor* tensor) noexcept nogil:
    cdef void* value
    cdef void* shape
    cdef size_t rank
    api.input(context, index, &value)
    api.data(value, &tensor.data)
    api.shape(value, &shape)
    api.rank(shape, &rank)
    tensor.shape[:] = [0, 0, 0, 0]
    if rank == 4:
        api.dimensions(shape, tensor.shape, 4)
    api.release_shape(shape)


cdef bint has_shape(
    const Tensor* tensor, int64_t a, int64_t b, int64_t c, int64_t d
) noexcept nogil:
    return (
        tensor.shape[0] == a and tensor.shape[1] == b
        and tensor.shape[2] == c and tensor.shape[3] == d
    )


# What ONNX Runtime asks about an operator. This one keeps no state.

cdef const char* name(void* operator) noexcept nogil:
    return "RectifiedConvolution"


cdef const char* provider(void* operator) noexcept nogil:
    return "CPUExecutionProvider"


cdef int input_type(void* operator, size_t index) noexcept nogil:
    return INT16 if index == WEIGHTS else FLOAT


cdef size_t input_count(void* operator) noexcept nogil:
    return INPUT_COUNT


cdef int output_type(void* operator, size_t index) noexcept nogil:
    return FLOAT


cdef size_t output_count(void* operator) noexcept nogil:
    return 1


cdef int ordinary(void* operator, size_t index) noexcept nogil:
    return 0  # required, and in the default memory


cdef Status create(void* operator, const Api* api, void* info, void** state) noexcept nogil:
    state[0] = NULL
    return NULL


cdef void destroy(void* state) noexcept nogil:
    pass
