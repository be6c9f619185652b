void main()
{
    object player = GetFirstPC();
    
}
