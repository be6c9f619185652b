// The line is offered only if this returns TRUE.
int StartingConditional()
{
    return TRUE;
}
